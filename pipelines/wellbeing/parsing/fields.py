"""Drop the numbers of fields that don't hold the answer, in JSON or in `Key: 5` lines."""

from typing import NamedTuple

from wellbeing.parsing.mentions import Mention
from wellbeing.parsing.tokens import Tokens

_LONGEST_KEY = 4
_QUALIFIERS = frozenset({"prose", "field", "counter", "landmark", "top", "fitting"})
_IN_SENTENCES = frozenset(
    {"self", "follower", "verb", "correction", "conclusion", "musing", "or", "hedge"}
)


class _Key(NamedTuple):
    """The roles of a field's name. `after_comma` is true if it follows a field, as in JSON."""

    roles: frozenset[str]
    after_comma: bool

    @property
    def names_answer(self) -> bool:
        """Say whether the key names the answer and nothing else: `rating`, `my score`."""
        return "cue" in self.roles and not self.roles & _QUALIFIERS and "musing" not in self.roles

    @property
    def names_something_else(self) -> bool:
        """Say whether the key never holds the answer: `confidence_score`, but not `mood scale`."""
        own_scale = "scale" in self.roles and bool(self.roles & {"cue", "link"})
        return "field" in self.roles and not own_scale and not self.roles & _IN_SENTENCES

    @property
    def is_unknown(self) -> bool:
        """Say whether the key may hold the answer if no other does: `calm`, `intensity`."""
        return bool(self.roles & _QUALIFIERS) and not self.roles & _IN_SENTENCES


def without_other_fields(tokens: Tokens, mentions: list[Mention]) -> list[Mention]:
    """Return `mentions` without the values of fields that don't hold the answer."""
    keys = {
        place: key
        for place, token in enumerate(tokens)
        if "colon" in token.roles and (key := _key_before(tokens, place))
    }
    if not keys:
        return mentions
    fields: dict[int, _Key | None] = {}
    for mention in mentions:
        before = tokens.previous(mention.start, skipping="emphasis")
        # The numbers of `scale: [1, 7]` share a key.
        listed = fields.get(before - 1) if "comma" in tokens.roles(before) else None
        fields[mention.start] = keys.get(before, listed)
    filled_in = [key for key in fields.values() if key and key.names_answer]
    if filled_in:  # `Happiness: 6` does not outrank `Calm: 3`, since either may have been asked.
        has_answer_field = any("feeling" not in key.roles for key in filled_in)
    else:
        has_answer_field = any(
            key.names_answer and "line" not in tokens.roles(colon + 1)
            for colon, key in keys.items()
        )

    first = next(iter(keys.values()))
    opens_with_words = not any(key is first for key in fields.values())

    def is_other(key: _Key) -> bool:
        # `Adjusted rating: 4` on a line of its own may revise `Rating: 6`.
        may_revise = bool(filled_in) and "cue" in key.roles and not key.after_comma
        # If the first field holds text, later numbers are metadata: `{"error": "…", "code": 4}`.
        is_metadata = opens_with_words and key.after_comma and "cue" not in key.roles
        outranked = is_metadata or (has_answer_field and not may_revise)
        return key.names_something_else or (key.is_unknown and outranked)

    return [each for each in mentions if not ((key := fields[each.start]) and is_other(key))]


def _key_before(tokens: Tokens, colon: int) -> _Key | None:
    """Read the few words before a colon, with those of an outer key: `confidence: {score: 7}`."""
    roles: set[str] = set()
    for place in range(colon - 1, colon - _LONGEST_KEY - 2, -1):
        word = tokens.roles(place)
        if "number" in word:
            return None
        if "mark" in word and "colon" not in word:
            return _Key(frozenset(roles), after_comma="comma" in word or "edge" in word)
        roles |= word
    return None
