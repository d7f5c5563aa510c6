"""The colour triangle, colour filters, colour histograms and clear wood. `knowledge/colours/` decides."""

FAMILY = "colour_recognition"
