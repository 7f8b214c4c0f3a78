"""The Tk app that `plangrec desktop` opens."""
