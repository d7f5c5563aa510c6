"""Feature lists: boards given as records, with no picture."""
