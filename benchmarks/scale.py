"""Generated panels that are large in one way or another."""

from collections.abc import Iterator

from measuring import Bench, against

_SHAPES = {
    "one series of a million minutes": ("1 1000000 min 1440", "--horizon 60"),
    "50 hourly series, window 336": ("50 5000 h 24", "--horizon 24 --window 336"),
    "20,000 yearly series of 12 values": ("20000 12 YS 5", "--horizon 2"),
    "2,000 quarterly series in 200 categories": ("2000 40 QS 4 200", "--horizon 4"),
    "the same in 10 categories, --scope category": ("2000 40 QS 4 10", "--horizon 4 --scope category"),
    "the same, --scope series": ("2000 40 QS 4", "--horizon 4 --scope series"),
    "the same, --strategy recursive": ("2000 40 QS 4", "--horizon 4 --strategy recursive"),
}


def many_series(bench: Bench) -> Iterator[str]:
    costs, pages = [], []
    for series in (10_000, 100_000):
        bench.script(f"write_series.py {series}.csv {series} 100 MS 12")
        run = bench.lstmsweep(f"run {series}.csv --horizon 12")
        bench.lstmsweep(f"export {series} --model networks --trial 0")
        forecast = bench.lstmsweep(f"forecast networks {series}.csv --out forecasts.csv")
        page = bench.script(f"large_report.py {series} {series // 100}").found
        costs.append({"default study": run, "forecast by networks": forecast})
        pages.append(page)
        yield f"{series:,} series × 100 values: default study {run}; forecast by networks {forecast}"
        yield f"  its report with {series // 100:,} trials: {page['seconds']:.1f} s, {page['megabytes']:.1f} MB"
    for name, large in costs[1].items():
        yield against(f"{name}, time for ten times the series", large.seconds / costs[0][name].seconds, most=10)
        yield against(f"{name}, largest process", large.megabytes / 1000, most=2, unit=" GB")
    yield against("report, time for ten times the results", pages[1]["seconds"] / pages[0]["seconds"], most=10)
    yield against("report, size", pages[1]["megabytes"], most=15, unit=" MB")


def shapes(bench: Bench) -> Iterator[str]:
    for number, (name, (data, options)) in enumerate(_SHAPES.items()):
        bench.script(f"write_series.py {number}.csv {data}")
        cost = bench.lstmsweep(f"run {number}.csv {options} --trials 3 --epochs 10")
        summary = bench.summary(str(number))
        scores, baseline = summary["test"]["scores"], summary["selection"]["best_baseline"]
        yield f"{name}: {cost}; sMAPE {scores['ensemble']['all']:.2f}, {baseline} {scores[baseline]['all']:.2f}"
        export = bench.lstmsweep(f"export {number} --model model")
        yield f"  export {export}; forecast {bench.lstmsweep(f'forecast model {number}.csv --out forecasts.csv')}"
