"""A stored study, read back: all that a report, an export or a Python caller needs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lstmsweep.objectives import (
    ALL,
    RECOMMENDED,
    Block,
    Entry,
    Evaluation,
    Floats,
    Panel,
    Selection,
    Split,
    Trial,
    fold_blocks,
    leaderboards,
    scores_by_category,
    scores_by_series,
    split_panel,
)
from lstmsweep.search_spaces import SETTINGS, Config, InputError, point_metric

from ..tables.forecasts import read_parquet
from .folder import StudyFolder
from .panel_file import read_panel
from .summary import Candidates, Summary
from .trials import read_trials


@dataclass(frozen=True, eq=False)
class Results:
    folder: StudyFolder
    summary: Summary
    found_trials: list[Trial] | None
    """None for a study of format 1 that has been parted from its database."""
    running: bool = False

    @classmethod
    def load(cls, folder: StudyFolder) -> Results:
        """The study as it stands, in any state and of any released format."""
        with folder.locked_if_free() as held:
            return replace(cls.read(folder, writable=held), running=not held and folder.is_running)

    @classmethod
    def read(cls, folder: StudyFolder, writable: bool) -> Results:
        """With `writable`, the caller holds the lock, and the folder is first brought up to date."""
        if writable:
            folder.finish_replacing()
        fields = folder.summary_fields()
        if fields["format"] == 1:
            from .format_1 import migrated_study  # It imports Optuna, which is slow.

            return cls(folder, *migrated_study(folder, fields, writable))
        summary = folder.parsed_summary(fields)
        return cls(folder, summary, read_trials(folder.trials_file, summary.trials))

    @property
    def trials(self) -> list[Trial]:
        """Every stored trial, those outside the present space too."""
        if self.found_trials is None:
            raise InputError(
                f'The trials of the study "{self.folder.name}" cannot be found. The release that made it kept them in '
                f"the studies.db beside its folder: put that file in {self.folder.directory}. Nothing was changed."
            )
        return self.found_trials

    @property
    def state(self) -> str:
        """One of "running", "interrupted", "search only" and "finished". An extension leaves a study finished."""
        if self.summary.test:
            return "finished"
        if self.running:
            return "running"
        return "search only" if self.summary.searched and self.summary.plan.search_only else "interrupted"

    def require_test(self) -> tuple[Selection, Evaluation]:
        """The choices and their test, for a caller that cannot do without them."""
        if not self.summary.selection or not self.summary.test:
            raise InputError(f'The study "{self.summary.name}" has no test scores: its state is "{self.state}".')
        return self.summary.selection, self.summary.test

    @cached_property
    def counted(self) -> list[Trial]:
        """The trials in the present space, failed ones too. Those of an extension count once it is done."""
        trials = self.trials[: self.summary.trials] if self.summary.extension else self.trials
        return [trial for trial in trials if trial.config in self.summary.plan.space]

    @property
    def searched_since_test(self) -> bool:
        """Whether --search-only has changed the leaderboards since the selection was made and tested."""
        return self.summary.candidates not in (None, Candidates.of(self.summary.plan, self.counted))

    @cached_property
    def leaderboards(self) -> dict[str, list[Entry]]:
        return leaderboards(self.counted, self.summary.plan.space)

    @cached_property
    def panel(self) -> Panel:
        return read_panel(self.folder.panel_file, self.summary.data.fingerprint)

    @cached_property
    def split(self) -> Split:
        return split_panel(self.panel, self.summary.protocol)

    @property
    def folds(self) -> tuple[Block, ...]:
        """Those that the choices were made on, earliest first."""
        summary = self.summary
        return fold_blocks(self.split, summary.protocol, (summary.candidates or summary.plan).folds)

    def cutoffs_table(self) -> pd.DataFrame:
        """The rows of `cutoffs.csv`: one for each forecast of a series, in each fold and in the test block."""
        blocks = {f"fold {number}": each for number, each in enumerate(self.folds, 1)} | {"test": self.split.test}
        tables = []
        for name, block in blocks.items():
            panel = block.panel
            cutoffs = panel.calendar.labels(panel.starts[block.series] + block.origins - 1)
            tables.append(pd.DataFrame({"block": name, "unique_id": panel.ids[block.series], "cutoff": cutoffs}))
        return pd.concat(tables, ignore_index=True)

    def tied(self, config: Config) -> bool | None:
        """Whether `config` cannot be told from `best_config`. None unless it was a finalist."""
        finalists = self.summary.selection.finalists if self.summary.selection else ()
        return next((finalist.tied for finalist in finalists if finalist.config == config), None)

    def test_forecasts(self, columns: list[str]) -> dict[str, Floats]:
        """These columns of `test_forecasts.csv`, shaped like `split.test.actuals`; NaN where nothing is scored."""
        table, scored = read_parquet(self.folder.forecasts_file("test"), columns), ~np.isnan(self.split.test.actuals)
        forecasts = {name: np.full(scored.shape, np.nan) for name in columns}
        for name, forecast in forecasts.items():
            forecast[scored] = table[name]
        return forecasts

    @cached_property
    def series_scores(self) -> pd.DataFrame:
        """The rows of `series_scores.csv`, for a tested study. A series that was not scored has empty cells.

        Only point forecasts are stored for every method, so MASE stands in for the quantile loss.
        """
        block, metric = self.split.test, point_metric(self.summary.protocol.metric)

        def scores(name: str, method: str) -> Floats:
            return scores_by_series(name, block, self.test_forecasts([method])[method])

        methods = dict.fromkeys([RECOMMENDED, *(self.summary.test.scores if self.summary.test else ())])
        columns = {method: scores(metric, method) for method in methods} | {"bias": scores("bias", RECOMMENDED)}
        return pd.DataFrame({"unique_id": block.panel.ids, "category": block.panel.categories, **columns})

    def scores_table(self) -> pd.DataFrame:
        """A row for each method and category, with its validation and test scores."""
        (selection, test), metric = self.require_test(), self.summary.protocol.metric
        rows = [
            (method, category, selection.scores.get(method, {}).get(category), score)
            for method, scores in test.scores.items()
            for category, score in scores.items()
        ]
        return pd.DataFrame(rows, columns=["method", "category", f"validation_{metric}", f"test_{metric}"])

    def test_biases(self) -> dict[str, dict[str, float]]:
        """Each method's bias on test, overall and in each category."""
        _, test = self.require_test()
        return {
            name: scores_by_category("bias", self.split.test, self.test_forecasts([name])[name]) for name in test.scores
        }

    def leaderboard_table(self) -> pd.DataFrame:
        """The rows of `leaderboard.csv`."""
        configs = {entry.config for board in self.leaderboards.values() for entry in board}
        settings = {config: tuple(config.settings.values()) for config in configs}
        rows = [
            (
                category,
                rank,
                entry.trial,
                *settings[entry.config],
                self.tied(entry.config) if category == ALL else None,
                entry.score,
            )
            for category, board in self.leaderboards.items()
            for rank, entry in enumerate(board, 1)
        ]
        score = f"validation_{self.summary.protocol.metric}"
        return pd.DataFrame(rows, columns=["category", "rank", "trial", *SETTINGS, "tied", score])
