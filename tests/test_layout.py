"""The package's structure: imports point one way, and the tests' folders mirror it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import coursebot
from coursebot import api
from tests.support import ROOT, in_a_process

PACKAGE = ROOT / "coursebot"
# A part may import only from itself and from parts that come later.
LAYERS = (
    "__main__",
    "__init__",
    "api",
    "cli",
    "mcp_server",
    "ui",
    "chat",
    "actions",
    "export",
    "learner",
    "search",
    "catalog",
    "models",
    "config",
    "calling",
    "common",
)


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules(folder=PACKAGE):
    return {file: ast.parse(file.read_text("utf-8")) for file in folder.rglob("*.py")}


def test_imports_point_one_way():
    for file, tree in modules().items():
        layer = LAYERS.index(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
        ours = {name.split(".")[1] for name in imports(tree) if name.startswith("coursebot.")}
        assert ours <= set(LAYERS[layer:]), file


def test_the_python_api_loads_neither_the_command_line_nor_the_screen():
    program = "import coursebot, sys; coursebot.ask('make me a plan'); print(*sys.modules)"
    loaded = in_a_process("-c", program, command=[sys.executable]).stdout.split()
    assert "coursebot.api" in loaded and {"coursebot.cli", "coursebot.ui"}.isdisjoint(loaded)


def test_the_learners_folders_import_one_way():
    rooms = ("importing", "reading", "tracking", "planning", "exams", "profile")
    for file, tree in modules(PACKAGE / "learner").items():
        if (room := file.relative_to(PACKAGE / "learner").parts[0]) != "__init__.py":
            used = {n.split(".")[2] for n in imports(tree) if n.startswith("coursebot.learner.")}
            assert used <= set(rooms[rooms.index(room) :]), file


def test_the_calling_loop_needs_no_sdk_or_terminal():
    files = modules(PACKAGE / "calling")
    libraries = {name.split(".")[0] for tree in files.values() for name in imports(tree)}
    assert libraries.isdisjoint({"openai", "httpx", "httpx2", "rich", "typer"})


def test_the_top_level_is_small_and_hides_no_public_name():
    assert len(list(PACKAGE.glob("*.py"))) <= 5
    assert all(callable(getattr(coursebot, name)) for name in coursebot.__all__)
    # `search` is a folder too, and has been imported by now.
    assert "coursebot.search.query" in sys.modules and coursebot.search is api.search


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + extras["mcp"]}
    # Markers leave these out on some platforms.
    owners = {"onnxruntime": ["onnxruntime"], "Stemmer": ["pystemmer"]} | packages_distributions()
    for file, tree in modules().items():
        names = {name.split(".")[0] for name in imports(tree)} - sys.stdlib_module_names
        for name in names - {"coursebot", "azure"}:  # azure is the entra extra
            assert declared & {owner.lower().replace("_", "-") for owner in owners[name]}, name
        assert "mcp" not in names or file.name == "mcp_server.py"


def test_each_folder_of_tests_is_a_folder_of_the_source():
    tests = ROOT / "tests"
    for file in tests.rglob("test_*.py"):
        assert (PACKAGE / file.parent.relative_to(tests)).is_dir(), file
