"""What the model makes of the files that a signature or their syntax did not settle."""
