"""Optuna's dashboard and the studies' reports, on loopback: it has no login, and lets a visitor delete studies."""

from collections.abc import Iterable
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any
from urllib.parse import urlsplit
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import optuna_dashboard

from lstmsweep.reports import REPORTS_PATH, Progress, report_page, report_path
from lstmsweep.search_spaces import InputError, StudyError
from lstmsweep.storage import Results, StudyFolder, View, safe_name

from ..api.studies import stored_results
from ..steps.publish import updated_view

_HOST = "127.0.0.1"
_PAGE_HEADERS = [
    ("Content-Type", "text/html; charset=utf-8"),
    ("Cache-Control", "no-store"),
    # A folder may have come from someone else, so its page is kept from the dashboard's data.
    (
        "Content-Security-Policy",
        "sandbox allow-scripts allow-downloads; default-src 'none'; script-src 'unsafe-inline'; "
        "style-src 'unsafe-inline'; img-src data: blob:",
    ),
]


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
            updated_view(View(results.folder), results)
    dashboard = _with_json_replies(optuna_dashboard.wsgi(View.tidied_storage(directory.expanduser())))

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # A web page can point a name of its own at loopback, but cannot hide that name.
        if urlsplit(f"//{environ.get('HTTP_HOST', _HOST)}").hostname not in (_HOST, "localhost"):
            return _refusal(start_response, "403 Forbidden", "Open the dashboard at 127.0.0.1 or localhost.")
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
        if not path.startswith(REPORTS_PATH):
            return dashboard(environ, start_response)
        try:
            page = _report(directory, path.removeprefix(REPORTS_PATH))
        except (InputError, StudyError, OSError) as error:
            return _refusal(start_response, "404 Not Found", str(error))
        start_response("200 OK", list(_PAGE_HEADERS))
        return [page]

    try:
        return make_server(_HOST, port, application, _Server, _QuietHandler)
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from error


def addresses(directory: Path, port: int) -> list[str]:
    """The lines that say where the dashboard and each report are."""
    site, names = f"http://{_HOST}:{port}", sorted(path.name for path in directory.expanduser().iterdir())
    folders = [StudyFolder(directory, name) for name in names if name == safe_name(name)]
    reports = [f"Report of {each.name}: {site}{report_path(each.name)}" for each in folders if _has_report(each)]
    return [f"Optuna's dashboard is at {site}/ (Ctrl-C stops it)", *reports]


def _has_report(folder: StudyFolder) -> bool:
    return folder.is_study or (folder.is_suite and folder.report_file.exists())


def _report(directory: Path, path: str) -> bytes:
    """The page at "NAME/report.html". That of a study which is not finished is built as the study now stands."""
    name, _, file = path.partition("/")
    folder = StudyFolder(directory, name)
    if file != folder.report_file.name or not _has_report(folder):
        raise InputError("There is no such report.")
    is_stored = folder.report_file.is_file() and not folder.report_file.is_symlink()
    if not (folder.is_suite and is_stored):
        results = Results.load(folder)
        if not is_stored or not results.summary.test or results.summary.extension:
            return report_page(results).encode()
    return folder.report_file.read_bytes()


def _refusal(start_response: StartResponse, status: str, reason: str) -> list[bytes]:
    start_response(status, [("Content-Type", "text/plain; charset=utf-8"), ("X-Content-Type-Options", "nosniff")])
    return [reason.encode(errors="replace")]


def _with_json_replies(dashboard: WSGIApplication) -> WSGIApplication:
    """The page of optuna-dashboard 0.21 parses every reply as JSON, and so takes its own empty 204 for a failure."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_empty = False

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            nonlocal is_empty
            if is_empty := status.startswith("204"):
                status, headers = "200 OK", [("Content-Type", "application/json")]
            return start_response(status, headers, *error)

        body = dashboard(environ, start)
        return [b"{}"] if is_empty else body

    return application
