"""Finding code that the site would garble, and wrapping it."""
