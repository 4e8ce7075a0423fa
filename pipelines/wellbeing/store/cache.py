"""What a build keeps for the next one. Losing any of it costs only time.

Everything is filed under a digest of all that it was made from, the toolkit included. So an entry
is never out of date: it is found, or it is not.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from wellbeing.store.descriptor import file_hash
from wellbeing.store.layout import Workspace


def digest(*parts: object) -> str:
    """Of plain values, whose `repr` shows all of them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def digest_of_files(root: Path, paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file())
    return digest([(path.relative_to(root).as_posix(), file_hash(path)) for path in files])


def _toolkit() -> str:
    """Our code, queries and templates, and the version of everything that is installed."""
    package = Path(__file__).parents[1]
    own = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
    installed = {info.name for place in sys.path for info in Path(place).glob("*.dist-info")}
    return digest(str(package), digest_of_files(package, own), sorted(installed), sys.version)


# Read on import, so that it describes the code that is running even if the files change later.
TOOLKIT = _toolkit()


class Cache:
    """One folder of entries. Use it only under the workspace's lock."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self._folder = workspace.cache / name
        self._used: set[Path] = set()

    def get(self, key: object) -> bytes | None:
        """An entry begins with its checksum, so one that is damaged or half written is absent."""
        try:
            checksum, _, content = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return content if checksum == _checksum(content) else None

    def put(self, key: object, content: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._path(key).write_bytes(_checksum(content) + b"\n" + content)

    def get_or_make(self, key: object, make: Callable[[], bytes]) -> bytes:
        if (content := self.get(key)) is None:
            self.put(key, content := make())
        return content

    def drop_unused(self) -> None:
        for path in set(self._folder.glob("*")) - self._used:
            path.unlink()

    def _path(self, key: object) -> Path:
        self._used.add(path := self._folder / digest(TOOLKIT, key))
        return path


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
