"""Finds openly licensed repositories on GitHub and adds them to a manifest."""
