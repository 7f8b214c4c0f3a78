"""Users' text made safe to show on one line of a terminal or a log."""


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot move the cursor or start a new line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
