"""The `plangrec` command."""
