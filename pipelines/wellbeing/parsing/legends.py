"""Drop the numbers that are list markers, or entries of a legend that explains the scale."""

from collections.abc import Iterator

from wellbeing.parsing.mentions import Form, Mention, Scale
from wellbeing.parsing.tokens import Tokens

_AFTER_CUE = frozenset({"article", "link", "colon"})


def without_legends(
    tokens: Tokens, mentions: list[Mention], scale: Scale, *, truncated: bool
) -> list[Mention]:
    """Return `mentions` without list markers and legend entries such as `1 = …, 7 = …`."""
    if truncated and _is_bare_marker(tokens, mentions[-1]):
        mentions = mentions[:-1]
    opening = mentions[:2] if _opens_with_list(tokens, mentions) else []
    entries = {mention.start for mention in (*opening, *_around_empty_entries(tokens, mentions))}
    latest_by_gloss: dict[str, Mention] = {}
    latest = None
    for mention in mentions:
        open_entry = latest if truncated and latest and latest.start in entries else None
        if open_entry and _matches_entry(tokens, mention, open_entry, scale):
            entries.add(mention.start)
        if not mention.gloss or _is_cued(tokens, mention, scale):
            continue
        negated = "negation" in tokens.roles(mention.start - 1)
        earlier = None if negated else latest_by_gloss.get(mention.gloss)
        if earlier and _are_neighbours(earlier, mention, scale, in_list=earlier.start in entries):
            entries.update((earlier.start, mention.start))
        elif _defines(tokens, mention) or _may_open_list(tokens, mention, scale, truncated):
            entries.add(mention.start)
        latest = latest_by_gloss[mention.gloss] = mention
    if latest and _is_unfinished_entry(tokens, latest, mentions[-1], scale, truncated):
        in_list = latest.start in entries
        if in_list or latest.value == scale[0]:
            entries.update((latest.start, mentions[-1].start))
    return [mention for mention in mentions if mention.start not in entries]


def _opens_with_list(tokens: Tokens, mentions: list[Mention]) -> bool:
    """Say whether the first two lines start with consecutive numbers, even in different formats."""
    if len(mentions) < 2:
        return False
    first, second = mentions[:2]
    after = tokens.roles(second.stop)
    looks_like_entry = (first.has_anchor and "mark" not in after) or (
        first.is_list_marker and first.gloss in after
    )
    return (
        first.start == 0
        and first.form is Form.NUMBER
        and (second.form is Form.NUMBER or second.has_anchor)
        and second.value == first.value + 1
        and "line" in tokens.roles(second.start - 1)
        and (second.gloss not in ("", "means", "copula") or looks_like_entry)
    )


def _around_empty_entries(tokens: Tokens, mentions: list[Mention]) -> Iterator[Mention]:
    """Yield the markers of `2. Text`, `3.`, `4. Text`, where the 3 would look like an answer."""
    markers = [mention for mention in mentions if "line" in tokens.roles(mention.start - 1)]
    for before, empty, after in zip(markers, markers[1:], markers[2:], strict=False):
        consecutive = before.value + 1 == empty.value == after.value - 1
        if consecutive and before.is_list_marker and after.is_list_marker and not empty.gloss:
            yield from (before, empty, after)


def _matches_entry(tokens: Tokens, mention: Mention, entry: Mention, scale: Scale) -> bool:
    """Say whether `mention` is formatted like `entry`, and restarts its list or adds to it."""
    alike = mention.gloss == entry.gloss or entry.gloss in tokens.roles(mention.stop)
    unfinished_legend = entry.gloss == "equals" and entry.value != scale[1]
    opens = "mark" in tokens.roles(mention.start - 1)
    return opens and alike and (mention.value == 1 or unfinished_legend)


def _are_neighbours(first: Mention, second: Mention, scale: Scale, *, in_list: bool) -> bool:
    """Say whether two numbers in the same format belong to one list or legend."""
    step = second.value - first.value
    if first.is_list_marker:
        return step == 1
    if step > 0:
        return step == 1 or in_list or first.value == scale[0]
    if first.value == scale[1]:
        return step < 0 and not in_list  # A lower number after a whole legend is the answer.
    return step == -1


def _is_unfinished_entry(
    tokens: Tokens, entry: Mention, last: Mention, scale: Scale, truncated: bool
) -> bool:
    """Say whether the reply ends on the number of the next entry, without its description."""
    if last.form is not Form.NUMBER or last.gloss or last.value <= entry.value:
        return False
    if tokens.skip(last.stop, {"mark", "link"}, 2) < len(tokens):
        return False
    before = tokens.roles(last.start - 1)
    if "line" in before & tokens.roles(last.start - 2) and not truncated:
        return False
    if last.value == entry.value + 1:
        return bool(before & {"mark", "break"}) and (truncated or last.stop < len(tokens))
    return truncated and last.value == scale[1] and bool(before & {"mark", "break"})


def _is_bare_marker(tokens: Tokens, last: Mention) -> bool:
    """Say whether the reply ends as a list begins: `1.` on a new line, or `1 =` after a mark."""
    if last.value != 1 or last.start == 0 or last.stop != len(tokens) - 1:
        return False
    before, after = tokens.roles(last.start - 1), tokens.roles(last.stop)
    if "equals" in after:
        return "mark" in before
    return "line" in before and bool(after & {"period", "close"})


def _is_cued(tokens: Tokens, mention: Mention, scale: Scale) -> bool:
    """Say whether the preceding words announce an answer. `Rating: 1 = …` may still be a legend."""
    position = mention.start - 1
    if mention.value == scale[0] and tokens.roles(position) & {"colon", "line"}:
        return False
    while mention.start - position < 4 and tokens.roles(position) & _AFTER_CUE:
        position -= 1
    return "cue" in tokens.roles(position) and "counter" not in tokens.roles(position)


def _defines(tokens: Tokens, mention: Mention) -> bool:
    """Say whether a lone entry explains a level: `where 1 is …`, `7 means …`, `5 (7 = …)`."""
    before = tokens.roles(mention.start - 1)
    return (
        "where" in before
        or mention.gloss == "means"
        or (mention.gloss == "equals" and "open" in before and mention.start > 1)
        or (mention.gloss == "copula" and mention.has_anchor)
    )


def _may_open_list(tokens: Tokens, mention: Mention, scale: Scale, truncated: bool) -> bool:
    """Say whether `mention` could be the first entry of a list that has no second entry."""
    before = tokens.roles(mention.start - 1)
    if mention.value not in (1, scale[0]) or "mark" not in before:
        return False
    if mention.has_anchor:
        opens_later_line = mention.start > 0 and "line" in before
        described = opens_later_line and bool(tokens.roles(mention.stop) & {"colon", "dash"})
        end = tokens.find("line", mention.stop) if described else mention.stop
        return truncated and tokens.skip(end, {"mark"}, 2) == len(tokens)
    if mention.is_list_marker and "letter" not in tokens[mention.start].roles:
        return truncated or (mention.start > 0 and "line" in before)
    return truncated and mention.gloss in ("equals", "colon")
