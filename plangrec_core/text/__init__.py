"""Bytes to text, text to lines, and text made fit to show."""
