"""One declaration gives an option its flag, its checks and its words in the repeat command."""

import numpy as np
import pytest
from typer.testing import CliRunner

import lstmsweep
from lstmsweep.cli.commands import app
from lstmsweep.options import RunOptions


def test_the_command_that_options_spell_gives_the_same_options(monkeypatch):
    given = {"horizon": np.int64(6), "seed": 0, "series": ["a,b", 7], "regressors": "price, ad", "search_only": True}
    options, heard = RunOptions.of(given | {"metric": "MASE", "test": 12, "sheet": None}), {}
    assert (options.series, options.regressors, options.metric) == (("a,b", "7"), ("price", "ad"), "mase")

    monkeypatch.setattr(lstmsweep, "run", lambda data, dir, **words: heard.update(words) or 1 / 0)
    CliRunner().invoke(app, ["run", "sales.csv", *options.words()])
    assert RunOptions.of(heard) == options


@pytest.mark.parametrize(
    ("given", "message"),
    [({"horizn": 3}, '"horizn" is not an option'), ({"trials": 1.5}, "--trials"), ({"sampler": "gp"}, "tpe, random")],
)
def test_a_wrong_option_is_named(given, message):
    with pytest.raises(lstmsweep.InputError, match=message):
        RunOptions.of(given)
