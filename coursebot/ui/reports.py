"""Settings, checks and the profile, for people."""

from coursebot.common.json_values import Json
from coursebot.common.text import clean
from coursebot.ui.screen import Stream


def show_fields(out: Stream, fields: Json) -> None:
    width = max(map(len, fields)) + 2
    for name, value in fields.items():
        text = "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)
        out.say(
            text.replace("\n", "\n" if out.is_terminal else "; ") or "-", lead=name.ljust(width)
        )


def show_checkup(out: Stream, report: Json) -> None:
    out.heading("Settings")
    for setting in report["settings"]:
        value = f"{setting['value']} ({setting['from']})" if setting["value"] else "not set"
        out.say(value, "" if setting["value"] else "dim", lead=setting["name"].ljust(28))
    out.say()
    out.heading("Checks")
    show_checks(out, report["checks"])


def show_checks(out: Stream, checks: list[Json]) -> None:
    from rich.text import Text

    for check in checks:
        verdict = ("ok   ", "green") if check["ok"] else ("FAIL ", "bold red")
        out.say(Text.assemble(verdict, clean(check["message"])), lead=check["name"].ljust(9))
        if check["fix"]:
            out.say(check["fix"], lead="Fix: ".rjust(14))
