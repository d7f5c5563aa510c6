"""Rule sets: loading them, grading by them, explaining and checking them."""
