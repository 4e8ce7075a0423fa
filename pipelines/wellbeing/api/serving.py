"""Previewing the site."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from wellbeing.api.building import build
from wellbeing.errors import WellbeingError
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.workspace import StrPath, open_workspace


def serving(workspace: StrPath, host: str, port: int) -> ThreadingHTTPServer:
    opened = open_workspace(workspace)
    if not EarlierBuild(opened).is_current:
        build(workspace)
    try:
        return ThreadingHTTPServer(
            (host, port), partial(SimpleHTTPRequestHandler, directory=opened.site)
        )
    except OSError as error:
        raise WellbeingError(
            f"Can't listen on {host}:{port}: {error.strerror}. Try another --port."
        ) from error
