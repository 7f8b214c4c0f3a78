"""Text and figures as every front end shows them."""

import math


def printable(text: str) -> str:
    """Spell out control characters, so that text cannot move the cursor or start a new line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def percent(probability: float, decimals: int = 0) -> str:
    """Round down, so that doubt never shows as 100%; what would show as nothing gets a `<`."""
    scale = 10**decimals
    steps = math.floor(probability * 100 * scale + 1e-6)
    return f"{'' if steps else '<'}{max(steps, 1) / scale:.{decimals}f}%"
