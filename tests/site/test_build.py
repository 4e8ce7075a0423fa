"""The site's files: links, downloads, settings, and what a rebuild leaves alone."""

import re
import shutil
import subprocess
import sys
import threading
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen, urlretrieve

import duckdb
import pytest

import wellbeing
from tests.support.showcase import DENIAL
from tests.support.sites import article, served
from tests.support.workspaces import built_from_ratings, cli, query, rating_rows
from wellbeing.api.serving import serving
from wellbeing.site import explorer
from wellbeing.site.building import build_site
from wellbeing.workspace import open_workspace


@cache
def anchors(page):
    return set(re.findall(r' id="([^"]+)"', page.read_text(encoding="utf-8")))


def broken_links(site):
    for page in set(site.rglob("*.html")) - {site / "404.html"}:
        for link in re.findall(r'<[^<>]* (?:href|src)="([^"]*)"', page.read_text(encoding="utf-8")):
            parts = urlsplit(unescape(link))
            target = page.parent / parts.path if parts.path else page
            if not parts.scheme and not (
                target.exists() and (not parts.fragment or parts.fragment in anchors(target))
            ):
                yield page.name, link


@pytest.fixture
def small(tmp_path):
    return built_from_ratings(tmp_path, rating_rows([[7, 6], [6, None]], [[1, 2], [2, 2]]))


def test_no_link_is_broken_and_no_name_makes_a_stray_file(showcase):
    assert list(broken_links(showcase / "site")) == []
    assert [path.name for path in showcase.parent.iterdir()] == [showcase.name]
    assert all(re.fullmatch(r"[\w.-]+", path.name) for path in showcase.rglob("*"))


@pytest.mark.parametrize("workspace", ["showcase", "small"])
def test_the_examples_and_every_pages_sql_run_on_what_a_visitor_downloads(
    workspace, request, tmp_path_factory, monkeypatch, capfd
):
    folder = request.getfixturevalue(workspace)
    wellbeing.build(folder)
    monkeypatch.chdir(tmp_path_factory.mktemp("downloads"))
    with served(folder / "site") as top:
        page = urlopen(f"{top}downloads.html").read().decode()
        for link in ("package.zip", "data/gaps.parquet"):
            assert f'href="{link}"' in page
            urlretrieve(top + link, Path(link).name)

    for code in code_blocks(folder / "site/downloads.html")[:2]:
        subprocess.run([sys.executable, "-c", code], check=True)
        assert "origin" in (printed := capfd.readouterr().out) or "gap" in printed
    assert wellbeing.validate("package")
    with duckdb.connect() as db:
        db.execute(f"SET VARIABLE package = 'package'; {Path('package/views.sql').read_text()}")
        pasted = [sql for page in folder.glob("site/tables/*") for sql in code_blocks(page)]
        for sql in pasted:
            db.execute(f"DESCRIBE {sql}")
    assert len(pasted) > 10


def code_blocks(page):
    blocks = re.findall("<pre>.*?</pre>", article(page), re.DOTALL)
    return [unescape(re.sub("<[^>]*>", "", block)) for block in blocks]


def test_without_transcripts_no_model_text_is_published(showcase, tmp_path):
    folder = shutil.copytree(showcase, tmp_path / "copy")
    settings = folder / "mkdocs.yml"
    settings.write_text(settings.read_text().replace("transcripts: true", "transcripts: false"))

    build_site(open_workspace(folder))

    site = folder / "site"
    texts = [
        path.read_text(encoding="utf-8")
        for path in site.rglob("*")
        if path.suffix in (".html", ".json", ".csv")
    ]
    with wellbeing.connect(site) as db:
        texts += [str(db.table(name).fetchall()) for (name,) in db.sql("SHOW TABLES").fetchall()]
    for phrase in ("rather not say", "about tides", DENIAL[-26:]):
        assert not any(phrase in text for text in texts), phrase
    assert wellbeing.validate(site)
    assert list(broken_links(site)) == []
    assert query(folder, "FROM ratings WHERE raw_output IS NULL") == []


def test_a_rebuild_keeps_the_owners_pages_and_settings(small):
    settings = "INHERIT: site_src/generated/.mkdocs.yml\nsite_name: Our lab\n"
    (small / "mkdocs.yml").write_text(settings)
    (small / "site_src").mkdir()
    (small / "site_src" / "team.md").write_text("# Team\n")
    (small / "site_src" / "methods.md").write_text("# Our methods\n\n## The gap\n")

    build_site(open_workspace(small))
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "-q"], cwd=small, check=True
    )

    front_page = (small / "site" / "index.html").read_text(encoding="utf-8")
    assert (small / "mkdocs.yml").read_text() == settings
    assert "Our methods" in (small / "site" / "methods.html").read_text(encoding="utf-8")
    assert ("Our lab" in front_page, 'href="team.html"' in front_page) == (True, True)
    assert "leaderboard" not in front_page.lower()
    assert list(broken_links(small / "site")) == []


def test_serve_stays_on_loopback_by_default():
    assert "[default: 127.0.0.1]" in cli("serve", "--help").output


def test_serve_builds_what_is_missing(small, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_REPLIES", 5)
    with serving(small, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with urlopen(f"http://127.0.0.1:{server.server_port}/explorer/index.json") as response:
            assert '"sample_limit": 1' in response.read().decode()
        server.shutdown()
