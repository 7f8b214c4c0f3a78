"""Training, calibrating and exporting the networks."""
