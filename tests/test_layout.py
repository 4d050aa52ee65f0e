import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["search_spaces", "objectives", "storage", "reports", "sweep"]
UNKNOWN_TO = {
    "search_spaces": {"numpy", "pandas", "optuna", "jax", "keras"},
    "objectives": {"optuna", "pandas"},
    "storage": {"jax", "keras", "plotly"},
    "reports": {"jax", "keras"},
    "sweep": {"jax", "keras"},
}


def imports(folder):
    """Each file's imports as dotted names, with relative ones spelt from the checkout's root."""
    for path in (ROOT / folder).rglob("*.py*"):
        if path.suffix not in (".py", ".pyi"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level:
                assert node.level < len(path.relative_to(ROOT).parts), f"{path} reaches out of its folder"
            elif isinstance(node, ast.ImportFrom):
                names = [f"lstmsweep.{alias.name}" for alias in node.names]
                yield from ((path, name) for name in (names if node.module == "lstmsweep" else [node.module]))


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_the_folders_above_it_and_only_through_their_init(folder):
    allowed = {f"lstmsweep.{name}" for name in LAYERS[: LAYERS.index(folder)]}
    allowed |= {"lstmsweep"} if folder == "sweep" else set()
    found = list(imports(folder))
    assert found
    assert [(path, name) for path, name in found if name.split(".")[0] == "lstmsweep" and name not in allowed] == []
    assert [(path, name) for path, name in found if name.split(".")[0] in UNKNOWN_TO[folder]] == []


ORDERS = {
    "objectives": "data features networks baselines scoring selection externals task jobs model_jobs methods",
    "storage": "atomic documents format_1_checks settings_files sources tables studies models outputs",
    "storage/sources": "phrases limits options dataset precedent trained_labels records m3 formats parsing layouts "
    "assembly files public_holidays future forecast_files reading",
    "reports": "wording tables figures m3 render",
    "sweep": "errors options execution steps study api cli __main__",
}
"""Inside a folder, each part may import only from those before it."""


def relative_imports(folder):
    """For each import that stays inside the folder, the parts that it leads from and to."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                for name in [node.module] if node.module else [alias.name for alias in node.names]:
                    target = path.parents[node.level - 1].joinpath(*name.split("."))
                    if target.is_relative_to(folder):
                        yield path, *(each.relative_to(folder).parts[0].removesuffix(".py") for each in (path, target))


@pytest.mark.parametrize("folder", ORDERS)
def test_inside_a_folder_each_part_imports_only_those_before_it(folder):
    order, found = ORDERS[folder].split(), list(relative_imports(ROOT / folder))
    parts = {path.relative_to(ROOT / folder).parts[0].removesuffix(".py") for path in (ROOT / folder).rglob("*.py")}
    assert parts - {"__init__"} == set(order)
    assert found
    assert [(path, target) for path, source, target in found if order.index(target) > order.index(source)] == []
