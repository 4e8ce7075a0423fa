"""The survey, and how its conversations are reread."""

from wellbeing.studies.survey import Survey
from wellbeing.studies.survey_reading import SURVEY_REREADING

STUDIES = (Survey,)
REREADINGS = (SURVEY_REREADING,)
