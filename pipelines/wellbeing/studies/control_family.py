"""The studies that test the battery, and the tables of theirs that can be reread."""

from wellbeing.studies.categories import Categories
from wellbeing.studies.choice import Choice
from wellbeing.studies.competence import Competence
from wellbeing.studies.crossing import Crossing
from wellbeing.studies.letter_rereading import CHOICES_REREADING, COMPETENCE_REREADING
from wellbeing.studies.reversed_scale import Reversed

STUDIES = (Reversed, Crossing, Categories, Choice, Competence)
REREADINGS = (CHOICES_REREADING, COMPETENCE_REREADING)
