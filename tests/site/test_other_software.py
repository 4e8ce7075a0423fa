"""The site in Firefox, and the site as Zensical builds it."""

import shutil
import socket
import subprocess
import sys

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from tests.support.sites import answers, served
from wellbeing.presentation.markup import slug

MAIN_PAGES = (
    *("index", "languages/index", "languages/trust", "leaderboard/index", "models/index"),
    *(f"models/{slug('acme/warm')}", "downloads", "methods", "tables/gaps"),
)


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own build of Firefox, so Mozilla's driver is used."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the PATH, so the site was not tried in it.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(bin=program, port=port, headless=True, gecko_log=str(tmp_path / "log"))
    driver.start_session()
    driver.timeout.implicit = 20
    yield driver
    driver.quit(in_app=False, clean=True)


def test_links_and_back_work_in_firefox(firefox, address):
    def text(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector).text

    def until(selector, expected):
        Wait(firefox, timeout=20).until(lambda _: expected in text(selector), message=expected)

    first_row = "section:not([hidden]) tbody tr:not([hidden])"
    firefox.navigate(f"{address}leaderboard/index.html")
    firefox.find_element(By.CSS_SELECTOR, ".live [name=policy] [value=futuretbd]").click()
    firefox.find_element(By.CSS_SELECTOR, "[name=provider] [value=acme]").click()
    for _ in range(2):
        firefox.find_element(
            By.CSS_SELECTOR, "section:not([hidden]) [data-field=agency] button"
        ).click()
    until(first_row, "acme/cool")
    score = text(f"{first_row} .drawn")

    firefox.find_element(By.CSS_SELECTOR, f"{first_row} th a").click()
    until(".live > section:not([hidden]) td.drawn", score)
    firefox.find_element(By.CSS_SELECTOR, ".live > section:not([hidden]) a[href*=explorer]").click()
    until(".explorer [role=status]", "Showing 25 of 40.")
    firefox.find_element(By.CSS_SELECTOR, "[name=stance] [value=denial]").click()
    until(".replies mark", "I don't have feelings")
    firefox.go_back()
    firefox.go_back()

    until(".live [role=status]", "Showing 2 of 5 models.")
    assert text(f"{first_row} .drawn") == score


def test_zensical_builds_the_same_main_pages(showcase, tmp_path, visit):
    shutil.copytree(showcase / "site_src", tmp_path / "site_src")
    shutil.copy(showcase / "mkdocs.yml", tmp_path)

    subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=tmp_path, check=True)

    for name in MAIN_PAGES:
        assert (
            answers(tmp_path / f"site/{name}.html") == answers(showcase / f"site/{name}.html") != []
        )
    assert (tmp_path / "site/package.zip").read_bytes() == (
        showcase / "site/package.zip"
    ).read_bytes()
    with served(tmp_path / "site") as top:
        page = visit(f"{top}leaderboard/index.html?provider=acme")
        expect(page.locator(".view [role=status]")).to_have_text("Showing 2 of 5 models.")
        page.get_by_role("link", name="Read").first.click()
        expect(page.locator(".explorer [role=status]")).to_have_text("Showing 25 of 40.")
        page.get_by_label("Search the site").fill("acmewarm")
        page.keyboard.press("Enter")
        expect(page.get_by_role("rowheader", name="acme/warm")).to_be_visible()
