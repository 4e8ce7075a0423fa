"""The queries under `sql/`."""

from importlib.resources import files


def read_sql(name: str) -> str:
    text = (files("wellbeing.analysis") / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    return text.strip().removesuffix(";")
