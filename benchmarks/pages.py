"""How heavy each page of a built site is, and how soon it can be used."""

import gzip
import shutil
import time
from pathlib import Path

import click
from playwright.sync_api import Browser, sync_playwright

from tests.support.sites import served

# Of pages that come from one template, only the largest is opened.
_ALIKE = ("models/*-??????.html", "tables/*.html", "by-language/*.html")
_DRAWN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def report_pages(site: Path) -> None:
    families = [set(site.glob(pattern)) for pattern in _ALIKE]
    pages = set(site.rglob("*.html")).difference(*families)
    pages |= {max(family, key=lambda page: page.stat().st_size) for family in families if family}
    with served(site) as top, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        names = sorted(page.relative_to(site).as_posix() for page in pages)
        costs = {name: _open(browser, top + name) for name in names}
    for at, (what, unit) in enumerate(
        [("heaviest, compressed", "KB"), ("slowest to be usable", "ms")]
    ):
        worst = sorted(costs, key=lambda name, at=at: -costs[name][at])[:3]
        click.echo(f"  {what}: " + ", ".join(f"{n} {costs[n][at]:.0f} {unit}" for n in worst))


def _open(browser: Browser, address: str) -> tuple[float, float]:
    """With all that it fetches, and nothing cached, until its scripts have run and it is drawn."""
    with browser.new_context() as context:
        page, responses = context.new_page(), []
        page.on("response", lambda response: responses.append(response))
        started = time.perf_counter()
        page.goto(address)
        if address.endswith("explorer.html"):
            page.wait_for_selector(".replies article")
        page.evaluate(_DRAWN)
        elapsed = time.perf_counter() - started
        return sum(len(gzip.compress(each.body())) for each in responses) / 1000, elapsed * 1000
