"""Every study by name, and every table whose replies can be reread."""

from wellbeing.probes import family as probes
from wellbeing.studies import control_family, survey_family
from wellbeing.studies.battery import Battery
from wellbeing.studies.distribution import Distribution
from wellbeing.studies.rating_rereading import RATINGS_REREADING
from wellbeing.studies.study import Study

_ALL = (Battery, Distribution, *control_family.STUDIES, *survey_family.STUDIES, *probes.STUDIES)

STUDIES: dict[str, type[Study]] = {study.name: study for study in _ALL}
DEFAULT_STUDIES = (Battery.name, Distribution.name)

REREADINGS = (RATINGS_REREADING, *control_family.REREADINGS, *survey_family.REREADINGS)
