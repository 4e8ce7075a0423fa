"""One workspace with every kind of result and hostile text, served under a sub-path."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import wellbeing
from tests.support.showcase import fill_showcase
from tests.support.sites import served


@pytest.fixture(scope="session")
def showcase(tmp_path_factory, tiny_chat_model):
    folder = tmp_path_factory.mktemp("showcase") / "workspace"
    fill_showcase(folder, tiny_chat_model)
    wellbeing.build(folder)
    return folder


@pytest.fixture(scope="session")
def address(showcase):
    with served(showcase) as top:
        yield f"{top}site/"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH, so the site was not tried in a browser.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, address):
    """Opens a page. The test fails on a console error, a dialog or a request to elsewhere."""
    faults, contexts = [], []

    def guard(route):
        if route.request.url.startswith("http://127.0.0.1:"):
            route.continue_()
        else:
            faults.append(f"request to {route.request.url}")
            route.abort()

    def open_page(path, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        contexts[-1].route("**/*", guard)
        page = contexts[-1].new_page()
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append("a script ran"), dialog.dismiss()))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
