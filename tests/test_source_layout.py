"""What import-linter's contracts in pyproject.toml cannot say about the source's shape."""

import ast
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = [ROOT / "runtime/komorebi", ROOT / "widgets/komorebi_widgets"]
MOST_MODULES = 16


def modules(*suffixes):
    return [path for top in PACKAGES for path in top.rglob("*") if path.suffix in suffixes]


def test_no_folder_has_more_than_sixteen_modules():
    counts = Counter(path.parent for path in modules(".py", ".js"))
    assert set(PACKAGES) <= counts.keys()
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES} == {}


def test_a_private_name_is_imported_only_within_its_folder():
    """ruff's PLC2701 lets anything pass between modules of one top-level package."""
    files = {
        ".".join(path.with_suffix("").relative_to(top.parent).parts): path
        for path in modules(".py")
        for top in PACKAGES
        if path.is_relative_to(top) and path.stem != "_card"
    }
    reaches = [
        f"{name} imports {node.module}.{alias.name}"
        for name, path in files.items()
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and files.get(node.module, path).parent != path.parent
        for alias in node.names
        if alias.name.startswith("_")
    ]
    assert reaches == []
