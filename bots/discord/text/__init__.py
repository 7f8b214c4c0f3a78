"""From the text of a message to the text of the answer, without discord.py."""
