"""Loading the Tool classes of a Python file that the user names with --tools."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from coursebot.calling.tool import Tool
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.files import expand_home
from coursebot.common.text import shorten


def load_tools(path: Path) -> list[type[Tool]]:
    """Run a Python file, and return the Tool classes that it defines."""
    path = expand_home(path)
    if not path.is_file():
        raise UsageError(f"{path} is not a file.", hint="Give --tools the path of a Python file.")
    name = f"coursebot_tools_{len(sys.modules)}"  # its own name could hide another module
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader)
    assert spec
    module = module_from_spec(spec)
    sys.modules[name] = module
    with _errors_with_their_line(path, UsageError):
        loader.exec_module(module)
        classes = (value for value in vars(module).values() if isinstance(value, type))
        own = [cls for cls in classes if issubclass(cls, Tool) and cls.__module__ == name]
        tools = [tool for tool in own if tool.run is not Tool.run]  # not their base classes
        for tool in tools:
            tool.definition()  # a field that no schema can describe fails before any request
            for method in ("ask_first", "run"):
                guard = _errors_with_their_line(path, CoursebotError)
                setattr(tool, method, guard(getattr(tool, method)))
    if not tools:
        hint = "Add a subclass of coursebot.Tool that has a run method."
        raise UsageError(f"{path} has no tool.", hint=hint)
    return tools


@contextlib.contextmanager
def _errors_with_their_line(path: Path, kind: type[CoursebotError]) -> Iterator[None]:
    """Turn an error in the user's file into an error of this kind that names its line."""
    try:
        with contextlib.redirect_stdout(sys.stderr):  # a print in the file must not spoil --json
            yield
    except CoursebotError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None)  # a SyntaxError has its own
        place = f"{path}, line {line}" if line else path
        message = shorten(f"{place}: {type(error).__name__}: {error}", 500)
        raise kind(message, hint="Correct the file, and try again.") from None
