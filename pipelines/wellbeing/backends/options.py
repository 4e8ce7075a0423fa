"""Match a token to the answer option that it spells."""

import unicodedata


def spelled(token: str) -> str:
    """Return a token without surrounding spaces, and a digit of any script as an ASCII digit."""
    text = token.strip()
    return str(unicodedata.decimal(text, text)) if len(text) == 1 else text
