"""The records that pass between inspection, grading and storage."""
