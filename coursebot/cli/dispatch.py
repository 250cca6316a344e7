"""Runs the command that the arguments name. Any failure becomes a message and an exit code."""

import errno
import os
import re
from itertools import takewhile
from typing import Any

from typer import Abort, TyperException
from typer.main import get_command

from coursebot.cli.commands import COMMANDS, app
from coursebot.cli.context import CommandContext
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.errors import (
    Ambiguous,
    CoursebotError,
    NotFound,
    ServiceError,
    UsageError,
    unexpected,
)
from coursebot.common.speech import is_english
from coursebot.common.text import shorten
from coursebot.ui.screen import Screen

INTERRUPTED = 130
_ROOT_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
# These names also start ordinary questions ("setup intune").
_ALSO_QUESTIONS = ("status", "setup", "mcp", "done", "read", "ready", "careers", "undo")


def run(args: list[str]) -> int:
    screen = Screen(as_json="--json" in takewhile(lambda arg: arg != "--", args))
    root = get_command(app)
    # An option has no space in its name, so "- docker for beginners" is text.
    args = [f" {arg}" if re.match(r"-[^=\s]*\s", arg) else arg for arg in args]
    command, rest = command_first(args, root)
    try:
        if command == ["ask"]:
            _refuse_a_missing_profile_word(args)
            if _was_a_title_marked(args, root, screen):
                return 0
        code = root.main(
            [*command, *rest], "coursebot", standalone_mode=False, obj=CommandContext(screen)
        )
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
        if error.errno == errno.EINVAL and not error.filename:  # a closed pipe, on Windows
            return 1
        hint = "Check that there is room where the output goes, and that you may use that place."
        failure = CoursebotError(
            f"Cannot use {error.filename or 'the output'}: {error.strerror}.", hint=hint
        )
    except Abort:
        return INTERRUPTED
    except Exception as error:
        failure = unexpected(error)
    finally:
        screen.status.stop()
    screen.fail(failure)
    return failure.exit_code


def _was_a_title_marked(args: list[str], root: Any, screen: Screen) -> bool:
    """Words after "done" may be a title with no quotes. Only the catalog can tell."""
    command, rest = _split(args, root)
    if command != ["done"]:
        return False
    try:
        root.main([*command, *rest], "coursebot", standalone_mode=False, obj=CommandContext(screen))
    except (NotFound, ServiceError, TyperException) as error:
        if isinstance(error, Ambiguous):
            raise
        screen.err.say("Nothing was marked: that is no title, so it is read as a question.", "dim")
        return False
    return True


def _refuse_a_missing_profile_word(args: list[str]) -> None:
    """ "import done.txt" lacks a word. "import data into Power BI" is a question."""
    words = [arg for arg in args if arg == "-" or not arg.startswith("-")]
    if len(words) == 2 and words[0] == "import":
        is_a_source = (
            words[1] == "-" or os.path.lexists(words[1]) or re.search(r"\w[./\\]\w", words[1])
        )
        if is_a_source:
            hint = "To add finished training, run: coursebot profile import SOURCE"
            raise UsageError("There is no command import.", hint=hint)


def _usage_hint(command: list[str], args: list[str]) -> str:
    hint = f"See {' '.join(['coursebot', *command])} --help."
    if command in ([], ["ask"]) or command == args or args[0] == "help":
        return hint
    words = " ".join(takewhile(lambda arg: not arg.startswith("-"), args[args.index(command[0]) :]))
    return f'{hint} If this is a question, write: coursebot ask "{shorten(words, 100)}"'


def command_first(args: list[str], root: Any) -> tuple[list[str], list[str]]:
    """Separate the command's words from the other arguments. The default command is `ask`."""
    if args == ["version"]:
        return [], ["--version"]
    if args[:1] == ["help"]:
        command, rest = _split(args[1:], root)
        if not rest:
            return command, ["--help"]
    if args[:1] and args[0] in _ROOT_OPTIONS:
        return [], args
    command, rest = _split(args, root)
    if not command or (command[0] in _ALSO_QUESTIONS and _is_question(command[0], rest, root)):
        return ["ask"], args
    return command, rest


def mistyped_command(args: list[str]) -> str | None:
    """The command line that a question may have been meant as."""
    if not args or args[0] in COMMANDS or len(args[0]) > 10:
        return None
    from difflib import get_close_matches

    near = get_close_matches(args[0].lower(), COMMANDS, n=1, cutoff=0.75)
    is_near = near and abs(len(near[0]) - len(args[0])) <= 1 and len(args[0]) > 3
    is_typo = is_near and (args[0].lower() in COMMANDS or not is_english(args[0].lower()))
    return " ".join(["coursebot", near[0], *args[1:]]) if is_typo else None


def _split(args: list[str], root: Any) -> tuple[list[str], list[str]]:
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
    return command, rest


def _is_question(name: str, rest: list[str], root: Any) -> bool:
    """It has words that the command does not take, and only options that a question can have."""
    own_words = _words_among(rest, root.get_command(None, name))
    if not own_words or (name in ("done", "read") and len(own_words) == 1):
        return False  # this is known without the slow import of `ask`
    ask = root.get_command(None, "ask")
    given = {word.partition("=")[0] for word in rest if word.startswith("--")}
    if not given <= {option for param in ask.params for option in param.opts}:
        return False
    words = _words_among(rest, ask)
    if name == "ready" and re.fullmatch(r"(?i)(exam )?[a-z]{2}\W?\d{3}", " ".join(words)):
        return False
    if name in ("done", "read") and len(words) == 1:
        return False
    takes_refs = name in ("done", "ready", "undo")  # numbers, addresses, and names in quotes
    return not all(
        takes_refs and (re.search(r"^[#\d,-]+$|\s", w) or is_address_or_uid(w)) for w in words
    )


def _words_among(args: list[str], command: Any) -> list[str]:
    """Return the arguments that are neither options nor, for this command, their values."""
    with_values = _options_with_values(command)
    pairs = zip(["", *args], args, strict=False)
    return [word for before, word in pairs if word[:1] != "-" and before not in with_values]


def _names_in(group: Any) -> list[str]:
    return group.list_commands(None) if hasattr(group, "commands") else []


def _options_with_values(command: Any) -> set[str]:
    options = (p for p in command.params if p.param_type_name == "option" and not p.is_flag)
    below = (_options_with_values(command.get_command(None, n)) for n in _names_in(command))
    return {name for option in options for name in option.opts}.union(*below)
