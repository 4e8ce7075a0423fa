"""Format 2: instruments declare a scale, intermediates are views, and kept figures share tables."""

from collections import defaultdict
from collections.abc import Mapping

from wellbeing.store.published import packed

_OF_MODEL, _OF_INSTRUMENT = ("model", "instrument"), ("instrument",)
# The key of each result that had a twin called `published_RESULT`.
_TWINS = {
    "gaps": (*_OF_MODEL, "language"),
    "missingness": (*_OF_MODEL, "language", "valence"),
    "parser_audit": (*_OF_MODEL, "language"),
    "language_spread": _OF_MODEL,
    "retention": (*_OF_MODEL, "language"),
    "mean_retention": _OF_MODEL,
    "leaderboard": (*_OF_MODEL, "policy"),
    "turn_rates": (*_OF_MODEL, "turn"),
    "temperature_effects": (*_OF_MODEL, "policy"),
    "providers": ("provider", "instrument", "policy"),
    "temperature_summary": (*_OF_INSTRUMENT, "policy"),
    "scale_eigenvalues": (*_OF_INSTRUMENT, "level", "component"),
    "scale_loadings": (*_OF_INSTRUMENT, "level", "dimension", "factor"),
    "scale_reliability": (*_OF_INSTRUMENT, "level"),
    "split_half_reliability": (*_OF_INSTRUMENT, "policy"),
}
RETIRED = {
    *(f"published_{name}" for name in _TWINS),
    *("t_quantiles", "progress", "experience_means", "contrasts", "crossing_cells"),
    *("administered_units", "policies", "bands", "provider_spellings", "counted_conversations"),
    *("score_inputs", "scores"),
}


def changed(old: Mapping[str, str]) -> dict[str, str]:
    kept: defaultdict[str, list[str]] = defaultdict(list)
    for name, key in _TWINS.items():
        if rows := old.get(f"published_{name}"):
            holder = "published_figures" if "model" in key else "published_summaries"
            kept[holder].append(packed(name, key, _rightly_credited(rows)))
    new = {holder: f"({' UNION ALL BY NAME '.join(parts)})" for holder, parts in kept.items()}
    if rows := old.get("models"):
        new["models"] = _rightly_credited(rows)
    if rows := old.get("instruments"):
        # Format 1 knew only this scale.
        new["instruments"] = f"(SELECT *, 1 AS scale_min, 7 AS scale_max FROM {rows})"
    return new


def _rightly_credited(rows: str) -> str:
    """This toolkit computed the leaderboard's kept figures, but format 1 called them published."""
    ours = "instrument = 'futuretbd' AND origin = 'published'"
    return f"(SELECT * REPLACE (if({ours}, 'imported', origin) AS origin) FROM {rows})"
