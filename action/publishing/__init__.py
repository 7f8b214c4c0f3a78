"""Where an outcome goes: the log, the summary, a comment and a review."""
