"""The site with the whole public leaderboard and its text: its build, weight and responsiveness.

PATH is a clone of github.com/sdeture/futureTBD.
"""

import gzip
import shutil
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import sync_playwright

from benchmarks.timing import cost_of, spread
from tests.support.workspaces import COMMAND
from wellbeing.api.serving import serving

REPEATS = 7
ACTIONS = {
    "sort": "document.querySelector('section:not([hidden]) [data-field=agency] button').click()",
    "filter": """
        const search = document.querySelector('.controls [name=q]');
        search.value = search.value ? '' : 'qwen';
        search.dispatchEvent(new Event('input', {bubbles: true}));
    """,
}
# Until the frame that shows the action has been drawn, and until the one after it has.
TIMED = """async () => {
    const started = performance.now();
    %s;
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)))
        .then(() => performance.now() - started);
    return [await frame(), await frame()];
}"""


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def main(path: Path) -> None:
    with TemporaryDirectory() as folder:
        cost_of(*COMMAND, "import", "futuretbd", path, "--with-text", "--no-build", "-C", folder)
        click.echo(f"build, results included: {cost_of(*COMMAND, 'build', '-C', folder)}")
        with serving(folder, "127.0.0.1", 0) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            _browse(f"http://127.0.0.1:{server.server_port}/leaderboard/index.html")
            server.shutdown()


def _browse(address: str) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        responses = []
        page.on("response", lambda response: responses.append(response))
        page.goto(address, wait_until="networkidle")
        weight = sum(len(gzip.compress(response.body())) for response in responses)
        click.echo(f"leaderboard: {weight / 1000:.0f} KB compressed, in {len(responses)} files")
        for name, action in ACTIONS.items():
            shown, whole = zip(
                *(page.evaluate(TIMED % action) for _ in range(REPEATS)), strict=True
            )
            click.echo(f"{name}: {spread(shown, ' ms')}; off screen too: {spread(whole, ' ms')}")


if __name__ == "__main__":
    main()
