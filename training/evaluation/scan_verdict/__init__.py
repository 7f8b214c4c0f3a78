"""Fits the scan's verdict to a bundle."""
