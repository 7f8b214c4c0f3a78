"""Which files are a project's own, and reading and rewriting them."""
