"""Reading a user's table as text, however it was saved. Callers cast the cells strictly."""

from wellbeing.tabular.reading import read_sheet
from wellbeing.tabular.sheet import Sheet

__all__ = ["Sheet", "read_sheet"]
