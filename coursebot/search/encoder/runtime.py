"""The libraries that run the encoder, and the cause when they cannot run on this machine."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from coursebot.common.memory import MORE_MEMORY, low_memory_limit
from coursebot.common.text import one_line, shorten
from coursebot.search.encoder.files import NoEncoder

_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")
_TELEMETRY_SWITCH = "ORT_DISABLE_TELEMETRY"
_environment_lock = threading.RLock()


class NoRuntime(NoEncoder):
    """This machine cannot run the encoder, so its files would be of no use."""

    def __init__(self, cause: str, *, hint: str) -> None:
        super().__init__(f"The sentence encoder cannot run here: {cause}.", hint=hint)


def check_runtime() -> None:
    """Import the encoder's libraries, and raise NoRuntime if one of them cannot be used."""
    if limit := low_memory_limit():
        raise NoRuntime(f"memory is limited to {limit:,} MB", hint=MORE_MEMORY)
    for library in _LIBRARIES:
        if sys.modules.get(library):
            continue
        try:
            # onnxruntime prints a warning of its own before it fails.
            with telemetry_off(), warnings.catch_warnings(action="ignore"):
                import_module(library)
        except Exception as error:  # a native library can raise any kind
            raise failure_of(library, error) from None


def failure_of(library: str, error: Exception) -> NoRuntime:
    """Explain an error that a library raised while it started."""
    if isinstance(error, MemoryError):
        return NoRuntime("there is not enough memory", hint="Close other programs.")
    if isinstance(error, ModuleNotFoundError) and error.name == library:
        hint = (
            f"If pip install {library} finds no build for this system and version of Python, "
            "use Python 3.13."
        )
        return NoRuntime(f"{library} is not installed", hint=hint)
    hint = f"Run: pip install --force-reinstall {library}"
    if sys.platform == "win32" and type(error) is ImportError:  # a DLL could not be loaded
        hint = "Install the Microsoft Visual C++ Redistributable, which it needs on Windows."
    detail = shorten(one_line(f"{type(error).__name__}: {error}"), 200).rstrip(".")
    return NoRuntime(f"{library} is installed, but does not load ({detail})", hint=hint)


@contextmanager
def telemetry_off() -> Iterator[None]:
    """Keep onnxruntime from reporting to Microsoft. It reads this variable while it starts."""
    with _environment_lock:
        previous = os.environ.get(_TELEMETRY_SWITCH)
        os.environ[_TELEMETRY_SWITCH] = "1"
        try:
            yield
        finally:
            if previous is None:
                del os.environ[_TELEMETRY_SWITCH]
            else:
                os.environ[_TELEMETRY_SWITCH] = previous
