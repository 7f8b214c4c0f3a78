"""Suggests language tags and fence languages to the people who edit Stack Exchange posts."""
