import os
import shutil

import pytest
from planted_studies import HOSTILE, panel_of, plant

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return plant(tmp_path_factory.mktemp("studies"))


@pytest.fixture(scope="session")
def crowd(tmp_path_factory):
    categories = [f"category {number:03}" for number in range(200)]
    return plant(tmp_path_factory.mktemp("studies"), "crowd", panel_of(600, categories), trials=30)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    """Users' text in every place that holds any."""
    panel = panel_of(3, (HOSTILE, "a|b *c* [red]d[/red] $e$", "\x1b[2J"), ids=[f"{HOSTILE}{n}" for n in range(3)])
    return plant(tmp_path_factory.mktemp("studies"), panel=panel, source=HOSTILE, facts=((HOSTILE, HOSTILE),))


@pytest.fixture(scope="module")
def chromium():
    missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        missing("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)
