"""Optuna's dashboard, on loopback: it has no login, and lets a visitor delete studies."""

from collections.abc import Iterable
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any
from urllib.parse import urlsplit
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import optuna_dashboard

from lstmsweep.search_spaces import InputError
from lstmsweep.storage import Database, StudyFolder

_HOST = "127.0.0.1"


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def dashboard_server(directory: Path, port: int) -> WSGIServer:
    if not StudyFolder.all_in(directory):
        raise InputError(f"There is no study in {directory}. Start one with `lstmsweep run`, or give --dir.")
    dashboard: WSGIApplication = optuna_dashboard.wsgi(Database(directory).storage)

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
