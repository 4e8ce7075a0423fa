"""Whether model text may be published, as the owner's mkdocs.yml says.

Text goes out only on a plain `true` in the one right place. Anything that looks like another
attempt to set it is an error, because it may have been meant to keep the text in.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path

import yaml

from wellbeing import limits
from wellbeing.errors import WellbeingError

SETTINGS_FILE = "mkdocs.yml"
GENERATED = "site_src/generated"
# Hidden, so that MkDocs doesn't publish it.
BASE_SETTINGS = f"{GENERATED}/.mkdocs.yml"
SECTION = ("extra", "wellbeing")
# Low enough for one slip of the finger, and too high for a key such as `wellbeing_url`.
LIKENESS = 0.87
_RIGHT_FORM = """\
Nothing was published. Set `transcripts`, true or false, once and like this:
extra:
  wellbeing:
    transcripts: false"""

_FLAGS = yaml.SafeLoader.bool_values

Place = tuple[str, ...]


@dataclass(frozen=True)
class TextSettings:
    transcripts: bool = False
    # Counts only together with `transcripts`.
    unlicensed_transcripts: bool = False


_SWITCHES = {(*SECTION, field.name) for field in fields(TextSettings)}


def has_settings(folder: Path) -> bool:
    """MkDocs knows its file under two names."""
    return any(folder.glob("mkdocs.y*ml"))


def read_text_settings(folder: Path) -> TextSettings:
    """The file is parsed but nothing in it is run, so it may be a stranger's."""
    path = folder / SETTINGS_FILE
    if (twin := path.with_suffix(".yaml")).exists():
        raise WellbeingError(f"{twin} is not read. Move its settings to {path.name}.")
    if not path.exists():
        return TextSettings()
    try:
        document = yaml.compose(limits.read_bytes(path, limits.CONFIG_MB), yaml.SafeLoader)
        return TextSettings(**dict(_switches(document, (), set())))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise WellbeingError(f"{path}{line}: {error.problem}. {_RIGHT_FORM}") from error
    except yaml.YAMLError as error:
        raise WellbeingError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except RecursionError as error:
        raise limits.nested_too_deeply(path) from error


def _switches(node: object, place: Place, seen: set[object]) -> Iterator[tuple[str, bool]]:
    # A page may have any title, and an alias leads to what was already checked.
    if place == ("nav",) or node in seen:
        return
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _switches(item, (*place, "-"), seen)
    elif isinstance(node, yaml.MappingNode):
        names: set[str] = set()
        for key, value in node.value:
            here = (*place, name := str(key.value))
            if fault := "is repeated" if name in names else _fault(here, value):
                problem = f"`{name:.60}` {fault}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            names.add(name)
            if here in _SWITCHES:
                yield name, _FLAGS[value.value.lower()]
            yield from _switches(value, here, seen)


def _fault(place: Place, value: yaml.Node) -> str | None:
    if place in _SWITCHES:
        is_flag = value.tag.endswith(":bool") and str(value.value).lower() in _FLAGS
        return None if is_flag else "is neither true nor false"
    if place in (SECTION, SECTION[:1]):
        holds_keys = isinstance(value, yaml.MappingNode) or value.tag.endswith(":null")
        return None if holds_keys else "must have its settings on indented lines under it"
    if place[:-1] == SECTION:
        return "is not a setting"
    word = "".join(filter(str.isalpha, place[-1].casefold()))
    if "transcript" in word or get_close_matches(word, ["transcripts", "wellbeing"], 1, LIKENESS):
        return "is misspelt or in the wrong place"
    return None
