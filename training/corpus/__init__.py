"""Repositories to labelled documents."""
