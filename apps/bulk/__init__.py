"""Labelling Parquet and JSON Lines in bulk, on Ray."""
