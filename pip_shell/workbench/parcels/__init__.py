"""Parcels: the shares of their boards that may have a feature."""
