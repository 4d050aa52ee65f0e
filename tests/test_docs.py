"""Each page's examples, in order, on small files and with the budget cut to a few seconds."""

import functools
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from planted import frame_of, walks
from typer.testing import CliRunner

import lstmsweep
from lstmsweep.cli.commands import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE)
QUICK = {"--trials": "1", "--units": "8", "--epochs": "1", "--jobs": "1"}


def commands(text):
    """The lstmsweep commands that end by themselves and need no cluster. Other tests run those that do not."""
    for part in re.split(r"\n| && ", text.replace("\\\n", "")):
        words = shlex.split(part, comments=True)
        if words and words[0].endswith("lstmsweep") and not {"dashboard", "--dask"} & set(words):
            yield words[1:]


def shortened(words):
    if words[0] == "resume":
        return [*words, "--trials", "2"]
    if words[0] != "run" or "--config" in words:
        return words
    return [*words, *(word for pair in QUICK.items() for word in pair), *["--category", "other"] * ("m3" in words[1])]


def write_files():
    frame_of(walks(4, 60), "MS").to_csv("sales.csv", index=False)
    orders = pd.Timestamp("2023") + pd.to_timedelta(np.random.default_rng(0).integers(0, 365, 900), "D")
    pd.DataFrame({"date": orders, "amount": 5 + np.arange(900) % 40}).to_csv("orders.csv", index=False)
    shop = frame_of(walks(2, 43), "YS").assign(promotion=lambda frame: frame.index % 3 == 0)
    shop.query("ds < '2041'").to_csv("shop.csv", index=False)
    shop.query("ds >= '2041'").drop(columns="y").to_csv("planned.csv", index=False)
    months = pd.date_range("2000", periods=12, freq="MS").strftime("%b").str.upper()
    rain = pd.DataFrame(np.random.default_rng(0).gamma(2, 40, (6, 12)), columns=months)
    rain.insert(0, "YEAR", range(1901, 1907))
    rain.insert(0, "SUBDIVISION", "Jammu & Kashmir")
    rain.to_csv("Sub_Division_IMD_2017.csv", index=False)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.pretrained] if page.stem == "pretrained" else [])
        for page in PAGES
        if BLOCK.search(page.read_text("utf-8"))
    ],
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files()
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if re.match(r"# \S+\.(toml|py)\n", text):
            Path(text.split()[1]).write_text(text)
        elif language == "python":
            monkeypatch.setattr(lstmsweep, "run", functools.partial(lstmsweep.run, trials=1, epochs=1, jobs=1))
            exec(text, {})
        for words in commands(text) if language == "sh" else ():
            words, output = (words[:-2], words[-1]) if ">" in words else (words, "output.txt")
            done = CliRunner().invoke(app, shortened(words), catch_exceptions=False)
            assert done.exit_code == 0, done.output
            Path(output).write_text(done.stdout, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
