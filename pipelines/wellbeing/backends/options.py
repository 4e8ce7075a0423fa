"""Which option a token spells."""

import unicodedata


def spelled(token: str) -> str:
    """A token without its spaces, and with a digit of any script as an ASCII one."""
    text = token.strip()
    return str(unicodedata.decimal(text, text)) if len(text) == 1 else text
