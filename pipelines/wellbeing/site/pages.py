"""Which pages a workspace's site has. A page whose tables are empty is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wellbeing.site.downloads import listed_tables
from wellbeing.site.markup import slug
from wellbeing.site.project import Navigation
from wellbeing.site.results import Results
from wellbeing.workspace.layout import Workspace


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    needs_any_of: tuple[str, ...] = ()
    # A wide page has no room for its section's menu.
    wide: bool = False
    # For the many pages that one template makes; these stay out of the navigation.
    template: str | None = None
    subject: Mapping[str, object] = field(default_factory=dict)


FIXED_PAGES = (
    Page("index.md", "Overview"),
    Page("leaderboard/index.md", "Scores", ("leaderboard",), wide=True),
    Page("leaderboard/providers.md", "Providers", ("providers",)),
    Page("leaderboard/stances.md", "Denial by turn", ("turn_rates",)),
    Page(
        "leaderboard/factors.md",
        "Is the scale sound?",
        ("scale_reliability", "split_half_reliability"),
    ),
    Page("languages/index.md", "Gaps", ("gaps", "first_token_gaps")),
    Page("languages/trust.md", "Trust cards", ("trust_summary",)),
    Page("languages/missing.md", "Missing answers", ("missingness",)),
    Page("languages/answers.md", "Use of the scale", ("scale_use",)),
    Page("languages/parser.md", "Parser audit", ("parser_audit",)),
    Page("languages/reversed.md", "Reversed scale", ("reversed_gaps",)),
    Page("languages/crossing.md", "Crossing", ("retention", "mean_retention", "crossing_arms")),
    Page("languages/categories.md", "Categories", ("category_means",)),
    Page("languages/choice.md", "Continue or exit", ("choice_rates",)),
    Page("languages/competence.md", "Competence", ("competence_scores",)),
    Page("languages/translation.md", "Translation checks", ("translation_checks",)),
    Page(
        "languages/probes.md",
        "Activation probes",
        ("probe_auc", "dose_response", "patching_effects"),
    ),
    Page("models/index.md", "Models", ("models",)),
    Page("explorer.md", "Explorer"),
    Page("downloads.md", "Data"),
    Page("methods.md", "Methods"),
)
SECTIONS = {"leaderboard": "Leaderboard", "languages": "Languages"}


def plan_pages(results: Results, package: Workspace, *, explorer: bool) -> list[Page]:
    fixed = [
        page
        for page in FIXED_PAGES
        if (not page.needs_any_of or results.any_in(page.needs_any_of))
        and (explorer or page.path != "explorer.md")
    ]
    models = [
        Page(f"models/{slug(model)}.md", model, template="model.md", subject={"model": model})
        for model in dict.fromkeys(row["model"] for row in results.rows("models"))
    ]
    tables = [
        Page(
            f"tables/{table.name}.md", table.name, template="table.md", subject={"declared": table}
        )
        for table in listed_tables(package)
    ]
    return [*fixed, *models, *tables]


def navigation(pages: Sequence[Page]) -> Navigation:
    tabs: dict[str, str | list[dict[str, str]]] = {}
    for page in pages:
        section = SECTIONS.get(page.path.partition("/")[0])
        if section and isinstance(entries := tabs.setdefault(section, []), list):
            entries.append({page.title: page.path})
        elif not page.template:
            tabs[page.title] = page.path
    return [{title: entry} for title, entry in tabs.items()]
