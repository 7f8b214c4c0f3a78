"""Public replies: sending them, keeping them in step, and removing them."""
