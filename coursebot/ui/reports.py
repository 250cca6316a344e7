"""Settings, checks and the profile, for people."""

from coursebot.common.json_values import Json
from coursebot.common.text import clean
from coursebot.ui.screen import Stream


def show_fields(out: Stream, fields: Json) -> None:
    """Show names and values in two columns. On a pipe, each value stays on one line."""
    width = max(len(name) for name in fields) + 2
    for name, value in fields.items():
        if value is None:
            text = ""
        elif isinstance(value, list):
            text = "\n".join(value)
        else:
            text = str(value)
        if not out.is_terminal:
            text = text.replace("\n", "; ")
        out.say(text or "-", lead=name.ljust(width))


def show_checkup(out: Stream, report: Json) -> None:
    """Show the report of `doctor`: the settings, and then the checks."""
    out.heading("Settings")
    for setting in report["settings"]:
        lead = setting["name"].ljust(28)
        if setting["value"]:
            out.say(f"{setting['value']} ({setting['from']})", lead=lead)
        else:
            out.say("not set", "dim", lead=lead)
    out.say()
    out.heading("Checks")
    show_checks(out, report["checks"])


def show_checks(out: Stream, checks: list[Json]) -> None:
    """Show whether each check passed, and the fix for each that has one."""
    from rich.text import Text

    for check in checks:
        verdict = ("ok   ", "green") if check["ok"] else ("FAIL ", "bold red")
        out.say(Text.assemble(verdict, clean(check["message"])), lead=check["name"].ljust(9))
        if check["fix"]:
            out.say(check["fix"], lead="Fix: ".rjust(14))
