"""Generated training text."""
