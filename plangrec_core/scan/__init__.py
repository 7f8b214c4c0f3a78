"""Finds files whose content does not match their name."""

from ..files.entries import Entry, Rules, Skip
from ..files.selection import Selector
from .report import Finding, Report
from .scanner import scan, scan_in_parallel

__all__ = ["Entry", "Finding", "Report", "Rules", "Selector", "Skip", "scan", "scan_in_parallel"]
