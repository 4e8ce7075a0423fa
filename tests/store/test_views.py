"""What has no file is still there by name, wherever SQL runs."""

import json
import re

import duckdb
import pytest
from scipy.stats import binomtest, t

import wellbeing
from tests.support.scripted import run_scripted
from tests.support.workspaces import REPOSITORY, cli, values
from wellbeing.results.views import steps
from wellbeing.store.migrations import retired_since
from wellbeing.studies.catalog import FOLDERS, NAMES

RELEASED_NAMES = sorted(retired_since(1) - {"t_quantiles"})


def test_the_names_of_format_1_work_in_query_and_connect():
    counts = " UNION ALL ".join(f"SELECT count(*) FROM {name}" for name in RELEASED_NAMES)

    printed = cli("query", counts, "--format", "csv", "-C", REPOSITORY).output.split()[1:]

    assert [(int(count),) for count in printed] == values(REPOSITORY, counts)
    assert "0" not in printed


def test_views_sql_gives_every_name_to_plain_duckdb(tmp_path):
    run_scripted(tmp_path / "w", languages="en,es")
    hub = wellbeing.export(tmp_path / "w") / "hub"
    names = {*RELEASED_NAMES, *(step.name for step in steps(FOLDERS))}

    with duckdb.connect() as db:
        db.execute("SET VARIABLE package = ?", [str(hub)])
        db.execute((hub / "views.sql").read_text("utf-8"))
        counts = {name: len(db.table(name).fetchall()) for name in names}
        recomputed = db.sql("SELECT language, gap FROM contrasts ORDER BY ALL").fetchall()

    assert (counts["prompt_means"], counts["scores"]) == (40, 0)
    stored = values(tmp_path / "w", "SELECT language, gap FROM gaps")
    assert recomputed == [(language, pytest.approx(gap)) for language, gap in stored]


def test_the_descriptor_groups_tables_by_study():
    resources = json.loads((REPOSITORY / "datapackage.json").read_bytes())["resources"]
    studies = [resource["study"] for resource in resources]

    assert studies == sorted(studies, key=["records", *NAMES].index)
    assert {"records", "battery", "survey"} <= set(studies)


def test_the_t_macro_agrees_with_scipy_and_is_never_too_narrow():
    found = values(REPOSITORY, "SELECT df, t_quantile(df) FROM range(1, 2000) AS degrees(df)")

    for df, quantile in found:
        assert -1e-9 < quantile - t.ppf(0.975, df) < (1e-9 if df <= 100 else 0.005)
    assert values(REPOSITORY, "SELECT t_quantile(0), t_quantile(NULL)") == [(None, None)]


@pytest.mark.parametrize(("k", "n"), [(0, 5), (3, 10), (40, 40)])
def test_the_wilson_macro_agrees_with_scipy(k, n):
    ends = values(REPOSITORY, f"SELECT wilson({k} / {n}, {n}, -1), wilson({k} / {n}, {n}, 1)")

    assert ends[0] == pytest.approx(binomtest(k, n).proportion_ci(method="wilson"), abs=1e-7)


@pytest.mark.parametrize("layer", ["site", "runner", "results"])
def test_shared_layers_name_no_study(layer):
    quoted = re.compile(rf"""(?<!class=)["'`/]({"|".join(NAMES)}|reversed|distribution)["'`/]""")
    files = (REPOSITORY / "pipelines/wellbeing" / layer).rglob("*.*")

    texts = {f.name: f.read_text("utf-8") for f in files if f.suffix != ".pyc"}

    assert {name: found for name, text in texts.items() if (found := quoted.findall(text))} == {}
