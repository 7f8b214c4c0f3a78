"""The three ways to look at a text: as a whole, as segments, and line by line."""
