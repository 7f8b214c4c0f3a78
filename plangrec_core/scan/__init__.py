"""Finds files whose content does not match their name."""

from .entries import Entry, Rules, Skip
from .report import Finding, Report
from .scanner import scan, scan_in_parallel
from .selection import Selector

__all__ = ["Entry", "Finding", "Report", "Rules", "Selector", "Skip", "scan", "scan_in_parallel"]
