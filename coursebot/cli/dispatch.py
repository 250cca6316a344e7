"""Runs the command that the arguments name. Any failure becomes a message and an exit code."""

from itertools import takewhile

from typer import Abort, TyperException
from typer.main import get_command

from coursebot.cli.arguments import command_first, mistyped_command
from coursebot.cli.commands import app
from coursebot.common.errors import CoursebotError, UsageError
from coursebot.common.text import shorten
from coursebot.ui.screen import Screen

INTERRUPTED = 130


def run(args: list[str]) -> int:
    screen = Screen(as_json="--json" in takewhile(lambda arg: arg != "--", args))
    root = get_command(app)
    command, rest = command_first(args, root)
    try:
        code = root.main([*command, *rest], "coursebot", standalone_mode=False, obj=screen)
        if command == ["ask"] and rest == args and (meant := mistyped_command(args)):
            screen.err.say(
                f"That was read as a question. Did you mean: {shorten(meant, 100)}", "yellow"
            )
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


def _usage_hint(command: list[str], args: list[str]) -> str:
    hint = f"See {' '.join(['coursebot', *command])} --help."
    if command in ([], ["ask"]) or command == args or args[0] == "help":
        return hint
    words = " ".join(takewhile(lambda arg: not arg.startswith("-"), args[args.index(command[0]) :]))
    return f'{hint} If this is a question, write: coursebot ask "{shorten(words, 100)}"'
