"""Fetching and following posts, and delivering what was found."""
