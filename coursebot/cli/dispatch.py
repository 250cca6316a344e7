"""Runs the command that the arguments name. Any failure becomes a message and an exit code."""

from itertools import takewhile
from typing import Any

from typer import Abort, TyperException
from typer.main import get_command

from coursebot.cli.commands import app
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.text import shorten
from coursebot.ui.screen import Screen

INTERRUPTED = 130


def run(args: list[str]) -> int:
    screen = Screen(as_json="--json" in takewhile(lambda arg: arg != "--", args))
    root = get_command(app)
    command, rest = _command_first(args, root)
    try:
        code = root.main([*command, *rest], "coursebot", standalone_mode=False, obj=screen)
        return code if isinstance(code, int) else 0
    except CoursebotError as error:
        failure = error
    except TyperException as error:
        failure = UsageError(shorten(error.format_message(), 300), hint=_usage_hint(command, args))
    except OSError as error:  # our own files report their errors where they are used
        hint = "Check that there is room where the output goes, and that you may use that place."
        failure = CoursebotError(
            f"Cannot use {error.filename or 'the output'}: {error.strerror}.", hint=hint
        )
    except Abort:
        return INTERRUPTED
    except Exception as error:  # a traceback could show a key, and tells a learner nothing
        hint = "Run coursebot doctor. If it finds nothing wrong, please report this as a bug."
        failure = CoursebotError(shorten(f"{type(error).__name__}: {error}", 300), hint=hint)
    finally:
        screen.status.stop()
    screen.fail(failure)
    return failure.exit_code


def _command_first(args: list[str], root: Any) -> tuple[list[str], list[str]]:
    """Separate the command's words from the other arguments. The default command is `ask`."""
    command: list[str] = []
    rest, group, at = list(args), root, 0
    while at < len(rest) and rest[at] != "--" and (names := _names_in(group)):
        if rest[at] in names:
            command.append(rest.pop(at))
            group = group.get_command(None, command[-1])
        elif rest[at].startswith("-") and not set(names).isdisjoint(rest[at:]):
            at += 2 if rest[at] in _options_with_values(root) else 1
        else:
            break
    for_root = args[:1] in (["--help"], ["-h"], ["--version"])
    return command or ([] if for_root else ["ask"]), rest


def _names_in(group: Any) -> list[str]:
    return group.list_commands(None) if hasattr(group, "commands") else []


def _options_with_values(command: Any) -> set[str]:
    options = (p for p in command.params if p.param_type_name == "option" and not p.is_flag)
    below = (_options_with_values(command.get_command(None, n)) for n in _names_in(command))
    return {name for option in options for name in option.opts}.union(*below)


def _usage_hint(command: list[str], args: list[str]) -> str:
    hint = f"See {' '.join(['coursebot', *command])} --help."
    if command in ([], ["ask"]) or command == args:
        return hint
    words = " ".join(takewhile(lambda arg: not arg.startswith("-"), args[args.index(command[0]) :]))
    return f'{hint} If this is a question, write: coursebot ask "{shorten(words, 100)}"'
