"""A bundle's graphs, and the code that feeds them."""
