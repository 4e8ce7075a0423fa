"""Find everything in a reply that could be a rating: numbers, fractions, ranges and anchors."""

from dataclasses import dataclass
from enum import Enum, auto

from wellbeing.parsing.tokens import Tokens

Scale = tuple[int, int]

_FILLERS = frozenset({"article", "link", "hedge"})
_TO = frozenset({"to", "dash"})
_GLOSS_OPENERS = ("equals", "means", "copula", "colon", "dash", "open", "close", "period", "comma")
_LIST_GLOSSES = ("period", "close")
_BEFORE_ANCHOR = frozenset({*_GLOSS_OPENERS, "cue"})
_LONGEST_DESCRIPTION = 16
_SHORTEST_SCALE = 3


class Form(Enum):
    """What kind of statement a mention is."""

    NUMBER = auto()
    ANCHOR = auto()
    FRACTION = auto()  # The denominator is the scale's maximum.
    OTHER_FRACTION = auto()
    UNDECIDED = auto()  # It is a range, alternatives, or a number that contradicts its anchor.
    SCALE = auto()  # It restates the scale that was asked for.
    OTHER_SCALE = auto()


@dataclass(slots=True)
class Mention:
    """A possible rating, which covers the tokens `start:stop`.

    `gloss` is the role of the token that introduces its description, such as "equals" in `6 = …`.
    """

    start: int
    stop: int
    value: float
    form: Form
    gloss: str = ""
    has_anchor: bool = False

    @property
    def is_scale(self) -> bool:
        """Say whether the mention describes a scale instead of choosing a level."""
        return self.form in (Form.SCALE, Form.OTHER_SCALE)

    @property
    def is_fraction(self) -> bool:
        """Say whether the mention has a denominator, as `6/7` does."""
        return self.form in (Form.FRACTION, Form.OTHER_FRACTION)

    @property
    def is_list_marker(self) -> bool:
        """Say whether the mention is formatted like a list marker: `1. Text` or `1) Text`."""
        return self.gloss in _LIST_GLOSSES and not self.has_anchor

    def is_within(self, scale: Scale) -> bool:
        return scale[0] <= self.value <= scale[1]


def find_mentions(tokens: Tokens, scale: Scale) -> list[Mention]:
    """Return every mention in order. None overlaps another."""
    mentions: list[Mention] = []
    done = 0
    for position, token in enumerate(tokens):
        may_start = token.value is not None and position >= done
        if may_start and (first := _read_single(tokens, position)):
            mention = _extend(tokens, first, scale)
            if mention.start > done:
                _apply_prefix(tokens, mention)
            mentions.append(mention)
            done = mention.stop
    return mentions


def _apply_prefix(tokens: Tokens, mention: Mention) -> None:
    """Adjust the mention for the word before it: `minus 2`, `साढ़े 5`, `or a 6`."""
    before = tokens.roles(mention.start - 1)
    before_article = tokens.roles(tokens.previous(mention.start, skipping="article"))
    if "minus" in before:
        mention.start, mention.value = mention.start - 1, -mention.value
    elif "half_before" in before:
        mention.start, mention.value = mention.start - 1, mention.value + 0.5
    elif "or" in before_article and not mention.is_scale:
        mention.form = Form.UNDECIDED


def _read_single(tokens: Tokens, start: int) -> Mention | None:
    """Read one anchor, or one number with its decimals and any word for "points"."""
    if start >= len(tokens) or (value := tokens[start].value) is None:
        return None
    roles = tokens[start].roles
    if "anchor" in roles:
        return Mention(start, start + 1, value, Form.ANCHOR)
    stop = start + 1
    multiplier = (tokens[stop].value or 0) if "spelt" in tokens.roles(stop) else 0
    if multiplier >= (10 if "spelt" in roles else 100):  # `七十`, `3 hundred`
        value, stop = value * multiplier, stop + 1
    link_at = stop + ("and" in tokens.roles(stop))
    if value >= 10 and "spelt" in roles & tokens.roles(link_at):  # `setenta y cinco`
        value, stop = value + (tokens[link_at].value or 0), link_at + 1
    if "decimal_point" in tokens.roles(stop) and "number" in tokens.roles(stop + 1):
        value, stop = value + (tokens[stop + 1].value or 0) / 10, stop + 2
    stop = tokens.skip(stop, {"points"}, 1)
    if "half" in tokens.roles(stop):
        value, stop = value + 0.5, tokens.skip(stop + 1, {"points"}, 1)
    return Mention(start, stop, value, Form.NUMBER)


def _extend(tokens: Tokens, first: Mention, scale: Scale) -> Mention:
    """Extend `first` over the range, fraction or description that it opens."""
    if pair := _read_pair(tokens, first, scale) or _read_scale_ends(tokens, first, scale):
        return pair
    if first.form is Form.ANCHOR:
        return first
    if fraction := _read_fraction(tokens, first, scale):
        return _attach_gloss(tokens, fraction)
    if "top" in tokens.roles(first.start - 1) or "scale" in tokens.roles(first.stop):
        other = first.value != scale[1] and first.value > 1 + _SHORTEST_SCALE
        first.form = Form.OTHER_SCALE if other else Form.SCALE
        return first
    return _attach_gloss(tokens, first)


def _read_pair(tokens: Tokens, first: Mention, scale: Scale) -> Mention | None:
    """Read `1 to 7`, `between 1 (low) and 7 (high)`, `4-5` or `5 or 6`."""
    if "spelt" in tokens.roles(first.stop - 1) & tokens.roles(first.stop):  # 五六: five or six
        second = _read_single(tokens, first.stop)
        if second and second.value == first.value + 1:
            return Mention(first.start, second.stop, first.value, Form.UNDECIDED)
    link_at = tokens.skip(_past_description(tokens, first.stop), {"comma"}, 1)
    roles = tokens.roles(link_at)
    between = "and" in roles and (
        "from" in tokens.roles(tokens.previous(first.start, skipping="article"))
        or "scale" in tokens.roles(link_at + 2)
    )
    # After a comma, "a" is the English article and not the Spanish "to".
    article = (
        "article" in roles and "comma" in tokens.roles(link_at - 1) and first.value != scale[0]
    )
    is_range = between or (bool(roles & _TO) and not article)
    # In "2 and 4 were pleasant", neither number is the answer.
    joined = "and" in roles and (first.start, link_at) == (0, first.stop)
    joined = joined and "article_like" not in tokens.roles(link_at + 1)
    either = "or" in roles or ("slash" in roles and "letter" in tokens.roles(link_at + 1))
    if not (is_range or joined or either):
        return None
    second_at = link_at + 1 if "dash" in roles else tokens.skip(link_at + 1, _FILLERS)
    second = _read_single(tokens, second_at)
    if second is None or second.form is not first.form:
        return None
    low, high = sorted((first.value, second.value))
    if (low, high) == scale and (is_range or high - low == 1):
        form = Form.SCALE
    elif is_range and low <= 1 and high - low >= _SHORTEST_SCALE and first.form is Form.NUMBER:
        form = Form.OTHER_SCALE
    else:
        form = first.form if low == high else Form.UNDECIDED
    start = first.start - (form is Form.UNDECIDED and "from" in tokens.roles(first.start - 1))
    stop = second.stop
    if link_at > first.stop and form is not Form.UNDECIDED:
        stop = _past_description(tokens, stop)
    return Mention(start, stop, low, form)


def _read_scale_ends(tokens: Tokens, first: Mention, scale: Scale) -> Mention | None:
    """Read `1 for the worst and 7 for the best`, whatever words describe the lower end."""
    if first.form is not Form.NUMBER or first.value != scale[0]:
        return None
    for position in range(first.stop, min(first.stop + _LONGEST_DESCRIPTION, len(tokens))):
        roles = tokens[position].roles
        if roles & {"stop", "turn"}:
            break
        if "number" in roles and "article_like" not in roles:
            joined = tokens.roles(position - 1) & {"to", "and"} and position > first.stop + 1
            if joined and tokens[position].value == scale[1]:
                stop = _past_description(tokens, tokens.skip(position + 1, {"points"}, 1))
                return Mention(first.start, stop, first.value, Form.SCALE)
            break
    return None


def _past_description(tokens: Tokens, position: int) -> int:
    """Return the position after the brackets or the anchor that describe a number."""
    if "open" in tokens.roles(position):
        for end in range(position + 1, min(position + _LONGEST_DESCRIPTION, len(tokens))):
            if "number" in tokens[end].roles:
                break
            if "close" in tokens[end].roles:
                return end + 1
    anchor = tokens.skip(position, _BEFORE_ANCHOR, 1)
    return anchor + 1 if "anchor" in tokens.roles(anchor) else position


def _read_fraction(tokens: Tokens, first: Mention, scale: Scale) -> Mention | None:
    """Read `6/7` and `6 out of 7`, or `7分之6` and `7 में से 6`, which put the denominator first."""
    link_at = _past_description(tokens, first.stop)
    bracketed = "open" in tokens.roles(link_at)
    roles = tokens.roles(link_at + bracketed)
    if not roles & {"out_of", "out_of_reversed"}:
        return None
    second = _read_single(tokens, tokens.skip(link_at + bracketed + 1, {"article"}, 1))
    if second is None or second.form is Form.ANCHOR:
        return None
    if (span := _read_pair(tokens, second, scale)) and span.is_scale:  # "6 out of 1-7"
        return None
    part, whole = (first, second) if "out_of" in roles else (second, first)
    form = Form.FRACTION if whole.value == scale[1] else Form.OTHER_FRACTION
    if any(token.value not in (None, part.value) for token in tokens[first.stop : link_at]):
        form = Form.UNDECIDED
    return Mention(first.start, tokens.skip(second.stop, {"stars"}, 1), part.value, form)


def _attach_gloss(tokens: Tokens, mention: Mention) -> Mention:
    """Record what introduces the number's description, and include it if it is an anchor."""
    roles = tokens.roles(mention.stop)
    gloss = next((opener for opener in _GLOSS_OPENERS if opener in roles), "")
    anchor = _read_single(tokens, tokens.skip(mention.stop, _BEFORE_ANCHOR, 2))
    if anchor and anchor.form is Form.ANCHOR:
        mention.has_anchor, mention.stop, mention.gloss = True, anchor.stop, gloss or "anchor"
        hedged = "or" in tokens.roles(anchor.stop) and "anchor" in tokens.roles(anchor.stop + 1)
        if (hedged or anchor.value != mention.value) and mention.form is not Form.OTHER_FRACTION:
            mention.form = Form.UNDECIDED
    elif gloss in _LIST_GLOSSES:
        opens_item = tokens.roles(mention.start - 1) & {"stop", "colon", "open"} or gloss == "close"
        has_text = not tokens.roles(tokens.skip(mention.stop + 1, {"open"}, 1)) & {"mark", "number"}
        if opens_item and has_text and "spelt" not in tokens[mention.start].roles:
            mention.gloss = gloss
    elif gloss != "comma" and _opens_description(tokens, mention.stop + 1):
        mention.gloss = gloss
    return mention


def _opens_description(tokens: Tokens, position: int) -> bool:
    """Say whether a description starts here. `una` starts one only if more words follow it."""
    roles = tokens.roles(position)
    is_article = "article_like" in roles and "mark" not in tokens.roles(position + 1)
    return is_article or not roles & {"line", "number"}
