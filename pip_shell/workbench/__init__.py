"""Tools for those who write rules: regression cases, what a change would do, and parcels."""
