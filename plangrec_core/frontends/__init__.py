"""What the commands and the bots share around the detector."""
