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
