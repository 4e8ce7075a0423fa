"""The results of the probes."""

from wellbeing.analysis.result import Result
from wellbeing.tables.probes import DOSE_RESPONSE, PATCHING_EFFECTS, PROBE_AUC, PROBE_COSINES

RESULTS = tuple(map(Result, (PROBE_AUC, PROBE_COSINES, DOSE_RESPONSE, PATCHING_EFFECTS)))
