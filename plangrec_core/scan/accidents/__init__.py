"""Mistakes that a signature or a parser proves, with no model and at any length."""

from .claims import Sort, claim_of
from .finding import accident, binary_accident
from .sources import has_shebang

__all__ = ["Sort", "accident", "binary_accident", "claim_of", "has_shebang"]
