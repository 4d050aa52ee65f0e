"""Optuna's dashboard, on loopback: it has no login, and lets a visitor delete studies."""

from collections.abc import Iterable
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any
from urllib.parse import urlsplit
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import optuna_dashboard

from lstmsweep.reports import Progress, dashboard_note
from lstmsweep.search_spaces import InputError
from lstmsweep.storage import View

from ..api.studies import stored_results

_HOST = "127.0.0.1"


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def dashboard_server(directory: Path, port: int) -> WSGIServer:
    studies, errors = stored_results(directory)
    for error in errors:
        Progress().say(error)
    if not studies:
        raise InputError(f"There is no study to show in {directory}. Start one with `lstmsweep run`, or give --dir.")
    for results in studies:
        if not results.running:
            View(results.folder).update(results, dashboard_note(results))
    dashboard: WSGIApplication = optuna_dashboard.wsgi(View.tidied_storage(directory.expanduser()))

    def local_only(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # A web page can point a name of its own at loopback, but cannot hide that name.
        if urlsplit(f"//{environ.get('HTTP_HOST', _HOST)}").hostname in (_HOST, "localhost"):
            return dashboard(environ, start_response)
        start_response("403 Forbidden", [("Content-Type", "text/plain")])
        return [b"Open the dashboard at 127.0.0.1 or localhost."]

    try:
        return make_server(_HOST, port, local_only, _Server, _QuietHandler)
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from error
