"""The parts of `plangrec-train benchmark`."""
