"""Runs the command that the arguments name. Any failure becomes a message and an exit code."""

import errno
import os
import re
from itertools import takewhile
from typing import Any

from typer import Abort, TyperException
from typer.main import get_command

from coursebot.catalog.exam_code import code_of_argument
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
    """Run the command line, and return its exit code."""
    before_separator = takewhile(lambda arg: arg != "--", args)
    screen = Screen(as_json="--json" in before_separator)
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
        if command == ["ask"] and rest == args:
            _suggest_a_command(args, screen)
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


def _suggest_a_command(args: list[str], screen: Screen) -> None:
    if meant := mistyped_command(args):
        message = f"That was read as a question. Did you mean: {shorten(meant, 100)}"
        screen.err.say(message, "yellow")


def _was_a_title_marked(args: list[str], root: Any, screen: Screen) -> bool:
    """Try the words after "done" as a title with no quotes, and return whether it was one.

    Only the catalog can tell a title from a question.
    """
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
    """Refuse "import done.txt", which lacks "profile". "import data into Excel" is a question."""
    words = [arg for arg in args if arg == "-" or not arg.startswith("-")]
    if len(words) != 2 or words[0] != "import":
        return
    source = words[1]
    looks_like_a_path = re.search(r"\w[./\\]\w", source)
    if source == "-" or os.path.lexists(source) or looks_like_a_path:
        hint = "To add finished training, run: coursebot profile import SOURCE"
        raise UsageError("There is no command import.", hint=hint)


def _usage_hint(command: list[str], args: list[str]) -> str:
    hint = f"See {' '.join(['coursebot', *command])} --help."
    if command in ([], ["ask"]) or command == args or args[0] == "help":
        return hint
    from_the_command = args[args.index(command[0]) :]
    words = " ".join(takewhile(lambda arg: not arg.startswith("-"), from_the_command))
    return f'{hint} If this is a question, write: coursebot ask "{shorten(words, 100)}"'


def command_first(args: list[str], root: Any) -> tuple[list[str], list[str]]:
    """Separate the command's words from the other arguments. The default command is `ask`."""
    if args == ["version"]:
        return [], ["--version"]
    if args[:1] == ["help"]:
        command, rest = _split(args[1:], root)
        if not rest:
            return command, ["--help"]
    if args and args[0] in _ROOT_OPTIONS:
        return [], args
    command, rest = _split(args, root)
    if not command or (command[0] in _ALSO_QUESTIONS and _is_question(command[0], rest, root)):
        return ["ask"], args
    return command, rest


def mistyped_command(args: list[str]) -> str | None:
    """Return the command line that a question may have been meant as, or None."""
    if not args or args[0] in COMMANDS or not 3 < len(args[0]) <= 10:
        return None
    from difflib import get_close_matches

    word = args[0].lower()
    matches = get_close_matches(word, COMMANDS, n=1, cutoff=0.75)
    if not matches or abs(len(matches[0]) - len(args[0])) > 1:
        return None
    if word not in COMMANDS and is_english(word):
        return None
    return " ".join(["coursebot", matches[0], *args[1:]])


def _split(args: list[str], root: Any) -> tuple[list[str], list[str]]:
    """Return the words that name a command, and the other arguments. Options may come first."""
    command: list[str] = []
    rest = list(args)
    group = root
    position = 0
    while position < len(rest) and rest[position] != "--":
        word = rest[position]
        names = _names_in(group)
        has_a_command_ahead = any(later in names for later in rest[position:])
        if word in names:
            command.append(rest.pop(position))
            group = group.get_command(None, word)
        elif word.startswith("-") and has_a_command_ahead:
            position += 2 if word in _options_with_values(root) else 1
        else:
            break
    return command, rest


def _is_question(name: str, rest: list[str], root: Any) -> bool:
    """Return whether a line that starts with a command's name is a question.

    A question has words that the command does not take, and only the options of `ask`.
    """
    own_words = _words_among(rest, root.get_command(None, name))
    if not own_words or (name in ("done", "read") and len(own_words) == 1):
        return False  # this is known without the slow import of `ask`
    ask = root.get_command(None, "ask")
    given = {word.partition("=")[0] for word in rest if word.startswith("--")}
    options_of_ask = {option for param in ask.params for option in param.opts}
    if not given <= options_of_ask:
        return False
    words = _words_among(rest, ask)
    if name == "ready" and code_of_argument(" ".join(words)):
        return False
    if name in ("done", "read") and len(words) == 1:
        return False
    if name in ("done", "ready", "undo"):
        return not all(_is_reference(word) for word in words)
    return bool(words)


def _is_reference(word: str) -> bool:
    """Return whether an argument is numbers, an address, a uid, or a name that was in quotes."""
    return bool(re.search(r"^[#\d,-]+$|\s", word) or is_address_or_uid(word))


def _words_among(args: list[str], command: Any) -> list[str]:
    """Return the arguments that are neither options nor, for this command, their values."""
    with_values = _options_with_values(command)
    words = []
    previous = ""
    for arg in args:
        if not arg.startswith("-") and previous not in with_values:
            words.append(arg)
        previous = arg
    return words


def _names_in(group: Any) -> list[str]:
    return group.list_commands(None) if hasattr(group, "commands") else []


def _options_with_values(command: Any) -> set[str]:
    """Return the names of the options that take a value, in a command and in those below it."""
    names: set[str] = set()
    for param in command.params:
        if param.param_type_name == "option" and not param.is_flag:
            names.update(param.opts)
    for subcommand in _names_in(command):
        names |= _options_with_values(command.get_command(None, subcommand))
    return names
