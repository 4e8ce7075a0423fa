"""Serving a built site, and reading its pages as text."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def article(page):
    """A page's own HTML, without the theme's."""
    return re.search("<article.*</article>", page.read_text(encoding="utf-8"), re.DOTALL)[0]


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html.replace("<wbr>", ""))).split())


def answers(page):
    return [
        words(found)
        for found in re.findall('<p class="answer">(.*?)</p>', article(page), re.DOTALL)
    ]
