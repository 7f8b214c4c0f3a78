"""Fenced code blocks in documentation pages."""
