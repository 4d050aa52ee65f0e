import pytest

from lstmsweep.search_spaces import Config, InputError, Network, Range, default_space, overridden, parse_config


def defaults(**shape):
    usual = {"horizon": 6, "season": 1, "length": 40, "values": 10_000, "scope": "global", "loss": "smape"}
    return default_space(**usual | {"positive": True, "grid": False} | shape)


def test_default_windows_are_whole_seasons_and_fit_the_series():
    assert defaults(horizon=18, season=12, length=100).values["window"] == (24, 48, 72)
    assert max(defaults(horizon=18, season=12, length=30).values["window"]) == 30


def test_a_long_season_is_not_read_several_times_over():
    assert defaults(horizon=13, season=52, length=10**6).values["window"] == (26, 52, 104)
    assert defaults(horizon=600, season=1440, length=10**6).values["window"] == (96, 192, 384)


def test_default_epochs_grow_with_the_data():
    assert defaults(values=100).values["epochs"] == (3, 6, 9, 12)
    assert defaults(values=10**7).values["epochs"] == (8, 16, 24, 32)


def test_the_way_a_list_is_typed_changes_nothing():
    typed = overridden(defaults(), {"Units": " 64,16, 16,", "architecture": "Stacked,SINGLE"})
    assert typed == overridden(defaults(), {"units": [16, 64], "architecture": ["single", "stacked"]})


def test_a_range_holds_its_ends_and_what_is_drawn_from_it():
    space = overridden(defaults(), {"units": {"low": 8, "high": 128, "log": True}})
    assert space.dimensions["units"] == Range(8, 128, log=True)
    drawn = space.values["units"]
    assert (drawn[0], drawn[-1]) == (8, 128)
    assert all(isinstance(units, int) and units in space.dimensions["units"] for units in drawn)


def test_a_grid_has_every_config_once():
    usual, sizes = defaults(grid=True), {"units": "16,32,64", "window": "4,8,12", "epochs": "4,8,16,24"}
    grid = overridden(usual, sizes).without_ranges()
    configs = [Config(network, each) for network, epochs in grid.grid() for each in epochs]
    assert len(configs) == len(set(configs)) == grid.config_count == 108
    assert {config.network.learning_rate for config in configs} == {Network.learning_rate}
    assert all(config in grid for config in configs)


@pytest.mark.parametrize(
    ("key", "given", "points"),
    [
        ("learning_rate", {"low": 0.001, "high": 0.1}, (0.001, 0.01, 0.1)),
        ("units", {"low": 8, "high": 128, "log": True}, (8, 32, 128)),
        ("dropout", {"low": 0, "high": 0.4}, (0, 0.2, 0.4)),
        ("epochs", {"low": 2, "high": 3}, (2, 3)),
        ("window", {"low": 5, "high": 5}, (5,)),
    ],
)
def test_a_grid_takes_the_ends_and_the_middle_of_a_range(key, given, points):
    assert overridden(defaults(grid=True), {key: given}).without_ranges().values[key] == points


def test_depth_tells_only_stacked_networks_apart():
    assert Network("single", 8, 4, depth=2) == Network("single", 8, 4, depth=3)
    assert Network("stacked", 8, 4, depth=2) != Network("stacked", 8, 4, depth=3)


def test_a_config_survives_its_settings():
    config = Config(Network("stacked", 8, 4, 0.00314, 32, 0.1, 3, "mae", "minmax"), 7)
    assert parse_config(config.settings, "smape") == config


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"unit": 8}, "not a valid setting. Choose from: architecture, units, window"),
        ({"architecture": "rnn"}, "Choose from: single, stacked, bidirectional, gru, module:function"),
        ({"architecture": "mine.py:conv"}, 'not its file: "mine:conv"'),
        ({"units": "8,x"}, '"x" is not valid for units'),
        ({"units": 8.5}, "a whole number"),
        ({"units": 10**6}, "from 1 to 1,024"),
        ({"window": 0}, "from 1 to 5,000"),
        ({"epochs": ","}, "at least one value"),
        ({"dropout": "nan"}, "not valid for dropout"),
        ({"loss": {"low": 1, "high": 2}}, "takes a list, not a range"),
        ({"units": {"low": 9, "high": 8}}, "low = 9 above high = 8"),
        ({"units": {"min": 1, "high": 8}}, "Choose from: low, high, log"),
        ({"depth": 1}, "starts at 2"),
    ],
)
def test_a_wrong_key_or_value_is_refused_with_the_valid_ones(overrides, message):
    with pytest.raises(InputError, match=message):
        overridden(defaults(), overrides)
