"""What models were asked, as files that the explorer fetches beside their replies."""

import json
from collections.abc import Collection
from itertools import groupby
from pathlib import Path

from wellbeing.store.cache import digest
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Table
from wellbeing.store.sql import quoted

BYTES_A_FILE = 200_000
_OF_RUN = ("model", "instrument", "study", "replicate")


def with_prompt_hashes(table: Table, rows: str) -> str:
    """A prompt's id is the rest of its replies' key. Imported replies have no prompt."""
    own = quoted(name for name in table.key if name not in (*_OF_RUN, "sample_idx"))
    return (
        f"(SELECT *, concat_ws('/', {own}) AS prompt_id FROM {rows}) "
        f"LEFT JOIN (SELECT {quoted(_OF_RUN)}, prompt_id, prompt_hash FROM prompts) "
        f"USING ({quoted(_OF_RUN)}, prompt_id)"
    )


def write_wordings(db: Database, folder: Path, studies: Collection[str]) -> list[Record]:
    """Models share these files. The sum of a hash's characters says which one it is in."""
    found = db.execute(
        """
        SELECT instrument, study, language, prompt_hash,
            to_json(list({part: part, role: role, content: content} ORDER BY part, position))
        FROM (SELECT DISTINCT instrument, study, language, prompt_hash FROM prompts)
        JOIN wordings USING (instrument, prompt_hash)
        WHERE list_contains(?, study)
        GROUP BY instrument, study, language, prompt_hash
        ORDER BY instrument, study, language, prompt_hash
        """,
        [sorted(studies)],
    )
    index = []
    for (instrument, study, language), rows in groupby(iter(found.fetchone, None), lambda r: r[:3]):
        prompts = {name: messages for *_, name, messages in rows}
        files: list[list[str]] = [
            [] for _ in range(sum(map(len, prompts.values())) // BYTES_A_FILE + 1)
        ]
        for name, messages in prompts.items():
            files[sum(map(ord, name)) % len(files)].append(f"{json.dumps(name)}:{messages}")
        names = [_write(folder, "{" + ",".join(entries) + "}") for entries in files]
        index.append(
            {"instrument": instrument, "study": study, "language": language, "files": names}
        )
    return index


def frames(db: Database) -> list[Record]:
    """What a model saw around every prompt, where that text is published."""
    return records(
        db,
        "SELECT model, instrument, min(COLUMNS('^(system_prompt|chat_frame)$')) FROM runs "
        "WHERE coalesce(system_prompt, chat_frame) IS NOT NULL GROUP BY ALL ORDER BY ALL",
    )


def _write(folder: Path, text: str) -> str:
    (folder / (name := f"prompts-{digest(text)[:24]}.json")).write_text(text, encoding="utf-8")
    return name
