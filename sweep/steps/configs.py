"""The best configs as JSON, and that JSON read back for `--config`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from lstmsweep.objectives import ALL, Entry, StudyProtocol
from lstmsweep.search_spaces import SETTINGS, Config, InputError, matching, parse_config
from lstmsweep.storage import Results, read_config_file

CONFIGS_FORMAT = 1


def best_configs(results: Results, top: int, category: str | None = None) -> dict[str, Any]:
    """The `top` configs of each leaderboard. Overall, `best_config` and the other finalists come first."""
    summary, boards = results.summary, results.leaderboards
    if not boards[ALL]:
        raise InputError(f'The study "{summary.name}" has no scored trial yet.')
    finalists = {each.config: each for each in summary.selection.finalists} if summary.selection else {}
    places = {config: place for place, config in enumerate(finalists)}
    overall = sorted(boards[ALL], key=lambda entry: places.get(entry.config, len(places)))
    metric = summary.protocol.metric

    def described(entry: Entry, name: str, rank: int) -> dict[str, Any]:
        finalist = finalists.get(entry.config)
        tested = summary.test if places.get(entry.config) == 0 else None
        return {
            "rank": rank,
            "trial": entry.trial,
            **entry.config.settings,
            f"validation_{metric}": entry.score,
            f"finalist_{metric}": finalist.mean if finalist and name == ALL else None,
            f"test_{metric}": tested.scores["best_config"].get(name) if tested else None,
            "tied_with_winner": results.tied(entry.config),
        }

    def board(name: str, entries: list[Entry]) -> list[dict[str, Any]]:
        return [described(entry, name, rank) for rank, entry in enumerate(entries[:top], 1)]

    names = [category_named(results, category)] if category else list(boards)
    return {
        "format": CONFIGS_FORMAT,
        "study": summary.name,
        "protocol": asdict(summary.protocol),
        "overall": board(ALL, overall) if ALL in names else [],
        "categories": {name: board(name, boards[name]) for name in names if name != ALL},
    }


def category_named(results: Results, label: str) -> str:
    names = list(results.leaderboards)
    matches = matching(names, label)
    if len(matches) != 1:
        raise InputError(f'The study has no category "{label}". It has: {", ".join(names[:30])}.')
    return matches[0]


class ConfigFile:
    """An export, or a plain list of configs, or one config."""

    def __init__(self, path: Path) -> None:
        self._path, document = path, read_config_file(path)
        self.protocol: dict[str, Any] = {}
        """The exporting study's protocol, which stands in for options that are not given."""
        try:
            if isinstance(document, dict) and "overall" in document:
                if document.get("format", CONFIGS_FORMAT) > CONFIGS_FORMAT:
                    raise InputError(f"{path} has format {document['format']}. Upgrade lstmsweep to read it.")
                self.protocol = {key: document.get("protocol", {}).get(key) for key in StudyProtocol.__annotations__}
                document = [
                    *document["overall"],
                    *(row for rows in document.get("categories", {}).values() for row in rows),
                ]
            self._rows = [dict(row.items()) for row in (document if isinstance(document, list) else [document])]
        except TypeError, AttributeError:
            self._rows = []
        if not self._rows:
            raise InputError(f"{path} holds no configs. `lstmsweep export NAME` prints a file that does.")

    def configs(self, metric: str) -> list[Config]:
        def is_setting(key: str) -> bool:
            return key in SETTINGS or not key.startswith(
                ("rank", "trial", "validation_", "finalist_", "test_", "tied_")
            )

        try:
            return [parse_config({key: row[key] for key in row if is_setting(key)}, metric) for row in self._rows]
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from None
