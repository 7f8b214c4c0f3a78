"""Builds the corpus, the dataset and the models, and measures them."""
