"""The parts of `plangrec-train report`."""
