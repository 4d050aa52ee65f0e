"""A stored study, read back: all that a report, an export or a Python caller needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lstmsweep.objectives import ALL, Entry, Floats, Panel, Split, Trial, leaderboards, split_panel
from lstmsweep.search_spaces import SETTINGS, Config

from .database import FILE_NAME, Database
from .folder import StudyFolder
from .forecast_tables import read_parquet
from .panel_file import read_panel
from .summary import Summary


@dataclass(frozen=True, eq=False)
class Results:
    folder: StudyFolder
    summary: Summary
    trials: list[Trial]
    """Every stored trial, those outside the present space too."""
    running: bool = False

    @classmethod
    def load(cls, folder: StudyFolder) -> "Results":
        summary = folder.summary()
        trials = Database(folder.directory).trials(folder.name) if (folder.directory / FILE_NAME).exists() else []
        return cls(folder, summary, trials, folder.is_running)

    @property
    def state(self) -> str:
        """One of "running", "interrupted", "search only" and "finished"."""
        if self.summary.test:
            return "finished"
        if self.running:
            return "running"
        return "search only" if self.summary.searched and self.summary.plan.search_only else "interrupted"

    @cached_property
    def counted(self) -> list[Trial]:
        """The trials in the present space, failed ones too."""
        return [trial for trial in self.trials if trial.config in self.summary.plan.space]

    @cached_property
    def leaderboards(self) -> dict[str, list[Entry]]:
        return leaderboards(self.trials, self.summary.plan.space)

    @cached_property
    def panel(self) -> Panel:
        return read_panel(self.folder.panel_file, self.summary.data.fingerprint)

    @cached_property
    def split(self) -> Split:
        return split_panel(self.panel, self.summary.protocol)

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
