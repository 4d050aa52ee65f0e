import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
from planted import frame_of, walks
from planted_studies import changed
from typer.testing import CliRunner

import lstmsweep
from lstmsweep.cli.commands import app
from lstmsweep.reports.wording.commands import repeat_commands
from lstmsweep.search_spaces import Space
from lstmsweep.steps.configs import ConfigFile


def test_the_repeating_command_has_a_new_name_and_the_budget_that_was_spent(shop):
    def words(results, directory):
        (command,) = repeat_commands(replace(results, folder=replace(shop.folder, directory=Path(directory))))
        return shlex.split(command)

    assert words(shop, "studies")[2:] == ["shop.csv", "--name", "shop-repeat", "--trials", "12", "--ahead", "4"]
    command = ("lstmsweep", "run", "Tom's $data.csv", "--name", "shop")
    timed_out = words(changed(shop, plan={"trials": 500, "ahead": 8}, command=command), "a b")
    assert timed_out[2:] == [command[2], "--name", "shop-repeat", "--trials", "12", "--ahead", "8", "--dir", "a b"]


def test_a_config_file_is_written_anew_with_its_protocol(shop, tmp_path):
    configs = [trial.config for trial in shop.trials[:3]]
    plan = {"space": Space.exactly(configs), "sampler": "grid"}
    write, run = repeat_commands(changed(shop, plan=plan, command=(*shop.summary.command, "--config", "gone.json")))
    subprocess.run(write, shell=True, cwd=tmp_path, check=True)
    file = ConfigFile(tmp_path / shlex.split(run)[4])
    assert (file.configs("smape"), file.protocol["horizon"]) == (configs, 6)


def test_the_commands_repeat_a_widened_study_whose_space_file_is_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame_of(walks(6, 30), "YS").to_csv("sales.csv", index=False)
    options = {"horizon": 2, "architecture": "single", "units": 2, "window": 4, "epochs": 1, "space": "space.toml"}
    for high, trials in ((0.002, 2), (0.1, 3)):
        Path("space.toml").write_text(f'scaling = "window"\nlearning_rate = {{low = 0.001, high = {high}}}')
        study = lstmsweep.run("sales.csv", **options, trials=trials, search_only=True, jobs=1, quiet=True)
    Path("space.toml").unlink()
    for command in repeat_commands(lstmsweep.load_study("sales").results):
        if command.startswith("lstmsweep"):
            assert CliRunner().invoke(app, [*shlex.split(command)[1:], "--jobs", "1"]).exit_code == 0
        else:
            subprocess.run(command, shell=True, check=True)
    pd.testing.assert_frame_equal(lstmsweep.load_study("sales-repeat").leaderboard, study.leaderboard)
    assert len(study.results.counted) == 3
