"""The studies of this family."""

from wellbeing.probes.study import Probes

STUDIES = (Probes,)
