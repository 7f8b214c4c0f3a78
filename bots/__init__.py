"""The Discord and Stack Overflow bots."""
