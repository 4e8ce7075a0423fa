"""Decoding a config file, which is TOML or YAML."""

from pathlib import Path
from typing import Any

import yaml

from wellbeing import limits
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.files import decode_toml

# YAML's aliases can make a few lines stand for billions of values.
MOST_VALUES = 1_000_000


class _TooDeepError(yaml.YAMLError):
    """The document is nested past the limit, perhaps through an alias of itself."""


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would let the second `models:` replace the first."""
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem="a key is repeated", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)

    def construct_document(self, node: yaml.Node) -> Any:
        level, values = [node], 0
        for _ in range(limits.NESTING_LEVELS + 1):
            collections = [each for each in level if isinstance(each, yaml.CollectionNode)]
            if (values := values + sum(len(each.value) for each in collections)) > MOST_VALUES:
                raise yaml.MarkedYAMLError(problem=f"it stands for over {MOST_VALUES:,} values")
            level = [child for each in collections for child in _children(each)]
        if level:
            raise _TooDeepError
        return super().construct_document(node)


def _children(node: yaml.CollectionNode) -> list[yaml.Node]:
    is_mapping = isinstance(node, yaml.MappingNode)
    return [part for pair in node.value for part in pair] if is_mapping else list(node.value)


# Only true and false are flags: `no` is Norwegian.
_StrictLoader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


def decode_config(path: Path) -> object:
    if (kind := path.suffix.lower()) not in (".toml", ".yaml", ".yml"):
        raise UsageError(f"{path} must end in .toml, .yaml or .yml.")
    try:
        return decode_toml(path, limits.CONFIG_MB) if kind == ".toml" else _decode_yaml(path)
    except WellbeingError as error:
        raise UsageError(str(error)) from error


def _decode_yaml(path: Path) -> object:
    try:
        return yaml.load(limits.read_bytes(path, limits.CONFIG_MB), _StrictLoader)
    except yaml.reader.ReaderError as error:
        raise WellbeingError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except yaml.MarkedYAMLError as error:  # Its own wording quotes the line, secrets and all.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise WellbeingError(f"{path}{line} is not valid YAML: {error.problem}.") from error
    except (_TooDeepError, RecursionError) as error:
        raise limits.nested_too_deeply(path) from error
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise WellbeingError(f"{path} has a date, number or tag that can't be read.") from error
