"""Real signals to real processes. Whatever happens, a study must end as if nothing had."""

import functools
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import optuna
import pandas as pd
import psutil
import pytest
from planted import SMALL, frame_of, quarters

import lstmsweep

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

WORDS = shlex.split("run sales.csv --horizon 4 --architecture single --units 8 --window 8 --epochs 4,8 --trials 12")
FRAME = frame_of(quarters())


@pytest.fixture
def home(tmp_path, monkeypatch):
    FRAME.to_csv(tmp_path / "sales.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, cli):
    folder = tmp_path_factory.mktemp("undisturbed")
    FRAME.to_csv(folder / "sales.csv", index=False)
    cli(*WORDS, "--jobs=2", cwd=folder)
    return outcome(folder)


def outcome(folder):
    trials = lstmsweep.load_study("sales", dir=folder / "studies").results.trials
    return [(each.number, each.config, each.curves) for each in trials], (
        folder / "studies/sales/test_forecasts.csv"
    ).read_text()


@contextmanager
def started(*words):
    command = [sys.executable, "-m", "lstmsweep", *WORDS, *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A background job ignores Ctrl-C, and so would its children.
    hearing = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen(command, start_new_session=True, preexec_fn=hearing, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def until(condition):
    for _ in range(12_000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("it never happened")


def stored_trials():
    with suppress(FileNotFoundError):
        return Path("studies/sales/trials.jsonl").read_bytes().count(b"\n")
    return 0


def workers(process):
    with suppress(psutil.Error):
        return [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]
    return []


def all_gone(processes):
    with suppress(psutil.NoSuchProcess):
        return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)
    return False


def test_ctrl_c_and_sigterm_keep_every_trial_and_leave_no_process(home, cli, undisturbed):
    # A terminal sends Ctrl-C to the whole group; the first one comes while the workers are still starting.
    for send, number, trials in (
        (os.killpg, signal.SIGINT, 0),
        (os.killpg, signal.SIGINT, 2),
        (os.kill, signal.SIGTERM, 5),
    ):
        with started("--jobs=2") as process:
            until(lambda: workers(process) and stored_trials() >= trials)  # noqa: B023
            children = process.children(recursive=True)
            send(process.pid, number)
            _, errors = process.communicate()
            assert process.returncode == 130
            assert errors.endswith(f"To go on, run: lstmsweep {' '.join(WORDS)} --jobs=2\n")
            assert "Traceback" not in errors
            until(lambda: all_gone(children))  # noqa: B023
        assert stored_trials() >= trials
    assert lstmsweep.load_study("sales").results.state == "interrupted"
    cli("resume", "sales", "--jobs=1", cwd=home)
    assert outcome(home) == undisturbed


def test_a_coordinator_killed_at_any_stage_resumes(home, cli, undisturbed):
    folder = home / "studies/sales"
    moments = [
        folder.exists,
        lambda: stored_trials() >= 3,
        lambda: stored_trials() == 12 and len(list(folder.glob("jobs/*.npz"))) > 3,
        lambda: any(folder.glob("*validation_forecasts.parquet")),
    ]
    for moment in moments:
        with started("--jobs=2") as process:
            until(moment)
            children = process.children(recursive=True)
            process.kill()
            until(lambda: all_gone(children))  # noqa: B023
    cli(*WORDS, "--jobs=2", cwd=home)
    assert outcome(home) == undisturbed
    assert lstmsweep.load_study("sales").summary.looks == 1


def test_a_killed_worker_costs_a_retry_and_a_second_run_is_refused(home, cli, undisturbed):
    with started("--jobs=2") as process:
        until(lambda: stored_trials() >= 1)
        workers(process)[0].kill()
        process.suspend()  # So that it is still running, however slow the next commands are.
        with pytest.raises(lstmsweep.InputError, match='"sales" is running'):
            lstmsweep.resume("sales")
        with pytest.raises(lstmsweep.InputError, match='"sales" is running'):
            lstmsweep.delete_study("sales")
        process.resume()
        neighbour = lstmsweep.run(FRAME, name="neighbour", horizon=4, search_only=True, **SMALL)
        process.communicate()
    assert (process.returncode, len(neighbour.results.trials)) == (0, 2)
    assert outcome(home) == undisturbed


def test_a_worker_killed_twice_costs_one_failed_trial(home):
    with started("--jobs=1", "--search-only", "--trials=1") as process:
        first = until(lambda: workers(process))[0]
        first.kill()
        until(lambda: [each for each in workers(process) if each != first])[0].kill()
        _, errors = process.communicate()
    assert (process.returncode, "Every trial failed. The last one: its worker was killed" in errors) == (1, True)
    study = lstmsweep.resume("sales", trials=3, jobs=1, quiet=True)
    assert [trial.state.name for trial in study.optuna_study.trials] == ["FAIL", "COMPLETE", "COMPLETE"]
    assert set(study.leaderboard["trial"]) == {1, 2}


def test_a_timeout_ends_the_search_and_repeating_it_adds_no_trial_and_no_look(home):
    options = SMALL | {"horizon": 4, "trials": 3, "timeout": 0}
    for study in (lstmsweep.run(FRAME, **options), lstmsweep.run(FRAME, **options), lstmsweep.resume("data")):
        assert (len(study.results.trials), study.results.state, study.summary.looks) == (1, "finished", 1)
    longer = lstmsweep.resume("data", timeout=1000, jobs=1, quiet=True)
    assert (len(longer.results.trials), longer.summary.looks) == (3, 2)


def test_a_rename_in_the_dashboard_does_not_end_a_run_and_an_interrupted_extension_keeps_its_results(home, undisturbed):
    database = "sqlite:///studies/studies.db"
    with started("--jobs=2") as process:
        until(lambda: stored_trials() >= 2)
        optuna.copy_study(from_study_name="sales", from_storage=database, to_storage=database, to_study_name="mine")
        optuna.delete_study(study_name="sales", storage=database)
        _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert outcome(home) == undisturbed
    assert len(optuna.load_study(study_name="sales", storage=database).trials) == 12

    before = lstmsweep.load_study("sales")
    with started("--jobs=2", "--trials=400") as process:
        until(lambda: stored_trials() >= 13)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    after = lstmsweep.load_study("sales")
    assert (after.configs(), after.summary.test) == (before.configs(), before.summary.test)
    assert outcome(home)[1] == undisturbed[1]
    assert "An extension of this study was interrupted" in after.verdict
    assert after.summary.requested.plan.trials == 400


def test_m3_resumes_after_an_interrupt_in_its_first_study(home, monkeypatch):
    options = SMALL | {"category": "industry", "trials": 1, "search_only": True}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lstmsweep.storage.TrialLog, "add", lambda *_: signal.default_int_handler(signal.SIGINT, None))
        lstmsweep.run_m3(**options)
    studies = lstmsweep.resume("m3", jobs=1, quiet=True).studies
    assert {name: len(each.results.trials) for name, each in studies.items()} == dict.fromkeys(
        ("m3-yearly", "m3-quarterly", "m3-monthly"), 1
    )


def test_a_full_disk_is_a_clear_error_and_the_study_stays_whole(home, cli, undisturbed):
    import resource

    def small_files():  # Room for the database, and none for the report.
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    assert "File too large" in cli(*WORDS, "--jobs=2", cwd=home, status=1, preexec_fn=small_files).stderr
    assert not list(home.rglob("*.part"))
    cli(*WORDS, cwd=home)
    assert outcome(home) == undisturbed


def test_a_folder_that_cannot_be_written_is_a_clear_error(home, cli):
    assert "sales.csv" in cli(*WORDS, "--dir=sales.csv/studies", cwd=home, status=1).stderr


def test_the_compile_cache_is_used_again_and_heals(home, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    options = SMALL | {"horizon": 4, "search_only": True}
    first = lstmsweep.run(FRAME, name="first", **options)
    programs = list((home / "cache").rglob("*-cache"))
    assert programs or sys.platform != "linux"
    lstmsweep.run(FRAME, name="again", **options)
    assert set((home / "cache").rglob("*-cache")) == set(programs)
    for path in programs:
        path.write_bytes(b"damaged")
    pd.testing.assert_frame_equal(lstmsweep.run(FRAME, name="second", **options).leaderboard, first.leaderboard)
    assert all(path.read_bytes() != b"damaged" for path in (home / "cache").rglob("*-cache"))


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_scores(home, undisturbed):
    from distributed import LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        started(f"--dask={cluster.scheduler_address}") as process,
    ):
        until(lambda: stored_trials() >= 2)
        assert not workers(process)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert outcome(home) == undisturbed


def test_an_unreachable_scheduler_is_one_clear_line(home, cli):
    import socket

    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        done = cli(*WORDS, f"--dask=127.0.0.1:{unanswered.getsockname()[1]}", cwd=home, status=2)
    assert done.stderr.startswith("Error: No Dask scheduler answers")
    assert done.stderr.count("\n") == 1
