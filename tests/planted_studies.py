"""Stored studies whose every score is planted, so that nothing has to train."""

import itertools
from dataclasses import replace

import numpy as np

from lstmsweep import objectives, storage
from lstmsweep.objectives import ALL, Calendar, Comparison, Cost, Panel, StudyProtocol
from lstmsweep.search_spaces import Config, Network, default_space, overridden

HOSTILE = "</script><b>x"
LEVELS = objectives.DEFAULT_LEVELS
ARCHITECTURES = ("single", "stacked", "bidirectional")
EPOCHS = (4, 8, 16)
BASELINES = ("naive", "theta")
ERRORS = {"ensemble": 0.04, "best_config": 0.05, "single": 0.06, "stacked": 0.07, "bidirectional": 0.08}
ERRORS |= {"naive": 0.3, "theta": 0.12}
"""Each method forecasts every actual too high by about this share."""
TIED, WORSE = Comparison(0.1, 0.5, 30, "series"), Comparison(2.0, 0.5, 30, "series")
MONTHLY = Calendar.every(1, "month")


def panel_of(series=36, categories=("north", "south", "west"), length=48, ids=None, calendar=MONTHLY):
    generator, wave = np.random.default_rng(0), np.sin(np.arange(length) * np.pi / 6)
    values = generator.uniform(50, 150, (series, 1)) * (2 + wave + generator.uniform(0, 0.3, (series, length)))
    return Panel(
        ids=np.array(ids or [f"item {number:06}" for number in range(series)], dtype=object),
        categories=np.array([categories[number % len(categories)] for number in range(series)], dtype=object),
        values=values.ravel(),
        offsets=np.arange(series + 1) * length,
        starts=np.full(series, 2000 * 12 if calendar.dated else 0),
        calendar=calendar,
    )


def trials_of(count, categories):
    """Trial n scores 10 + n / 10 overall at 8 epochs, and 1 more at the others. In the category at place p, it scores
    20 + |n - p|, so trial p wins there."""
    sizes = itertools.product(range(16, 1024, 16), (6, 12), ARCHITECTURES)
    sizes = itertools.product((0.01, 0.003, 0.001), sizes)
    trials = []
    for number, (rate, (units, window, architecture)) in enumerate(itertools.islice(sizes, count)):
        scores = {ALL: 10 + number / 10} | {name: 20.0 + abs(number - place) for place, name in enumerate(categories)}
        curves = {epochs: {name: score + (epochs != 8) for name, score in scores.items()} for epochs in EPOCHS}
        config = Config(Network(architecture, units, window, rate), 8)
        trials.append(objectives.Trial(number, config, curves, Cost(1.0 + number, 0.5, 50.0, 100 * units, 400.0)))
    return trials


def plant(directory, name="shop", panel=None, trials=12, tested=True, source="shop.csv", facts=(), **rules):
    """A study on disk."""
    panel = panel_of() if panel is None else panel
    protocol = StudyProtocol(**{"horizon": 6, "test": "6", "validation": "6"} | rules)
    split, (categories, codes) = objectives.split_panel(panel, protocol), panel.category_codes
    planted = trials_of(trials, [each for each in categories if each != ALL])
    tried = {
        key: sorted({each.config.settings[key] for each in planted}) for key in ("units", "window", "learning_rate")
    }
    space = default_space(
        horizon=6, season=1, length=30, values=1000, positive=False, scope="global", loss="smape", grid=False
    )
    space = overridden(space, (tried if planted else {}) | {"epochs": list(EPOCHS)})
    sizes = dict(zip(categories, np.bincount(codes).tolist(), strict=True))
    data = storage.Data(
        source, storage.fingerprint(panel), panel.calendar, len(panel), len(panel.values), sizes, (), facts, {}
    )
    plan = storage.Plan(space, "tpe", trials, 4, BASELINES, search_only=False, folds=3)
    summary = storage.Summary(name, objectives.RECIPE, data, protocol, plan, ("lstmsweep", "run", source), {"jax": "1"})
    folder = storage.StudyFolder(directory, name)
    folder.claim()
    storage.write_panel(panel, folder.panel_file)
    if tested:
        selection = _selection(split.validation, protocol, objectives.leaderboards(planted, space))
        forecasts = _forecasts(split.test)
        methods = {name: objectives.Forecast(each) for name, each in forecasts.items()}
        methods["recommended"] = selection.calibration.with_intervals(split.test, methods["recommended"], LEVELS)
        test = objectives.evaluate(protocol.metric, split.test, selection, methods, None)
        forecasts |= methods["recommended"].columns(LEVELS)
        storage.write_parquet(storage.scored_table(split.test, forecasts), folder.forecasts_file("test"))
        summary = replace(summary, searched=True, trials=trials, selection=selection, test=test, looks=1)
    log = storage.TrialLog(folder.trials_file, [])
    for trial in planted:
        log.add(trial)
    folder.write(summary)
    return storage.Results(folder, summary, planted)


def changed(results, **parts):
    """The study with these fields of its summary replaced; a dict replaces fields of that field."""
    summary = results.summary
    parts = {key: replace(getattr(summary, key), **new) if isinstance(new, dict) else new for key, new in parts.items()}
    return replace(results, summary=replace(summary, **parts))


def _forecasts(block):
    generator, actuals = np.random.default_rng(1), np.nan_to_num(block.actuals)
    found = {name: actuals * (1 + error * generator.uniform(0, 2, actuals.shape)) for name, error in ERRORS.items()}
    return {"recommended": (found["ensemble"] + found["theta"]) / 2} | found


def _selection(block, protocol, boards):
    """Trial 1 wins on fresh seeds; trial 0 is tied with it, and trial 2 is worse."""
    forecasts, top = _forecasts(block), boards[ALL]
    finalists = tuple(
        objectives.Finalist(top[place].trial, top[place].config, (1, 2), (mean - 0.25, mean + 0.25), comparison)
        for place, mean, comparison in ((1, 10.5, TIED), (0, 10.6, TIED), (2, 12.5, WORSE))
    )
    curves = objectives.LearningCurve(
        EPOCHS, (12.0, 9.0, 8.0), (13.0, 11.0, 11.05), 8, Cost(4.0, 0.5, 50.0, 1600, 400.0)
    )
    methods = [name for name in forecasts if name not in ARCHITECTURES]
    return objectives.Selection(
        finalists=finalists,
        members=finalists[0].members,
        recommended="blend",
        weights={"ensemble": 0.5, "theta": 0.5},
        best_baseline="theta",
        category_winners={
            name: objectives.CategoryWinner(board[0].trial, board[0].config, TIED)
            for name, board in boards.items()
            if name != ALL
        },
        edges={},
        scores={name: objectives.scores_by_category(protocol.metric, block, forecasts[name]) for name in methods},
        folds=(objectives.FoldSpan("2002-06-01", "2002-12-01"), objectives.FoldSpan.of(block)),
        fold_scores={name: (None, objectives.score(protocol.metric, block, forecasts[name])) for name in methods},
        dominant={},
        fallbacks={},
        calibration=objectives.PooledIntervals.fit(block, forecasts["recommended"]),
        learning_curves=dict.fromkeys(ARCHITECTURES, curves),
    )
