"""A Discord bot that labels untagged code blocks."""
