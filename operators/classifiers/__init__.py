"""What classifiers keep, and the distances that they measure. `knowledge/classifiers/` decides."""

FAMILY = "classifiers"
