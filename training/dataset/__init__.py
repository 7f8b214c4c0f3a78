"""Labelled documents to splits, and the samples drawn from them."""
