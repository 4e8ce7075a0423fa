"""Read a user's table as text, whatever its file format. Callers convert the cells' types."""

from wellbeing.tabular.header import MissingColumnsError
from wellbeing.tabular.reading import read_sheet
from wellbeing.tabular.sheet import Sheet

__all__ = ["MissingColumnsError", "Sheet", "read_sheet"]
