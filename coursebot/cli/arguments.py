"""Which command the arguments name. Anything else is a question."""

import re
from typing import Any

from coursebot.cli.commands import COMMANDS
from coursebot.common.addresses import is_address_or_uid
from coursebot.common.speech import is_english

_ROOT_OPTIONS = ("--help", "-h", "--version", "--install-completion", "--show-completion")
# These names also start ordinary questions ("setup intune").
_ALSO_QUESTIONS = ("status", "setup", "mcp", "done", "ready")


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
    ask = root.get_command(None, "ask") if any(word[:1] != "-" for word in rest) else None
    given = {word.partition("=")[0] for word in rest if word.startswith("--")}
    if not ask or not given <= {option for param in ask.params for option in param.opts}:
        return False
    with_values, before = _options_with_values(ask), ["", *rest]
    words = [w for w, b in zip(rest, before, strict=False) if w[:1] != "-" and b not in with_values]
    if name == "ready" and re.fullmatch(r"(?i)(exam )?[a-z]{2}\W?\d{3}", " ".join(words)):
        return False
    takes_refs = name in ("done", "ready")  # numbers, addresses, and names in quotes
    return not all(
        takes_refs and (re.search(r"^[#\d,-]+$|\s", w) or is_address_or_uid(w)) for w in words
    )


def _names_in(group: Any) -> list[str]:
    return group.list_commands(None) if hasattr(group, "commands") else []


def _options_with_values(command: Any) -> set[str]:
    options = (p for p in command.params if p.param_type_name == "option" and not p.is_flag)
    below = (_options_with_values(command.get_command(None, n)) for n in _names_in(command))
    return {name for option in options for name in option.opts}.union(*below)
