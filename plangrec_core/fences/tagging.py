"""The former home of `find_fences`."""

from .finding import find_fences as find_fences
