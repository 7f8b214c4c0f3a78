"""Fitting and measuring what `plangrec fences` decides, on real pages."""
