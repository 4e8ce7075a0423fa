"""Naming an instrument after a user's file, so that it shares no ranking with another."""

import re
from collections.abc import Container

from wellbeing.instruments.instrument import PRIVATE_NAMES
from wellbeing.instruments.loading import MANIFEST, PACKAGED
from wellbeing.store.layout import Workspace

LONGEST = 64


def names_of_folders(workspace: Workspace) -> set[str]:
    """The names that stand for an instrument's folder, in lower case."""
    shelves = (*workspace.instrument_shelves, PACKAGED)
    found = (path.parent.name for shelf in shelves for path in shelf.glob(f"*/{MANIFEST}"))
    return {name.casefold() for name in (*found, *PRIVATE_NAMES)}


def name_from(stem: str, kind: str, taken: Container[str]) -> str:
    name = slug(stem)[: LONGEST - 10].lower() or kind
    return f"{name}-{kind}" if name in taken else name


def slug(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).strip(".-")
