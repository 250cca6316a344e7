"""The short form that asks for a plan's deadline, pace and days."""

from collections.abc import Callable

from coursebot.common.errors import UsageError
from coursebot.learner.planning.request import PlanOptions, new_request
from coursebot.ui.screen import Screen


def ask_for_times(screen: Screen, pace: str | None) -> list[str]:
    """The options of the plan command. A wrong answer is asked for again."""
    screen.err.say("Three questions for the plan. Enter takes what is in brackets.", "dim")
    deadline = _ask(
        screen, 'Deadline, such as "31 March" or "in ten weeks" [none]:', PlanOptions, "deadline"
    )
    usual = pace or ("what the deadline needs" if deadline else "5")
    question = f'Hours a week, or such as "45 minutes a day" [{usual}]:'
    hours = _ask(screen, question, PlanOptions, "hours_per_week") or pace
    days = _ask(
        screen,
        'Days, such as "weekdays" or "mon=1,sat=4" [every day]:',
        lambda days: PlanOptions(days=days, hours_per_week=None if "=" in days else hours),
        "days",
    )
    hours = None if "=" in days else hours  # the days give them
    given = {"--deadline": deadline, "--hours-per-week": hours, "--days": days}
    return [word for option, value in given.items() if value for word in (option, value)]


def _ask(screen: Screen, question: str, options: Callable[..., PlanOptions], name: str) -> str:
    while (typed := screen.ask(question)) is not None:
        if (typed := typed.strip("\"'")).lower() in ("", "none"):
            return ""
        try:
            new_request([], options(**{name: typed}))
            return typed
        except UsageError as error:
            screen.err.say(f"{error.message} {error.hint}", "yellow")
    raise KeyboardInterrupt  # Ctrl-D cancels the form, as Ctrl-C does
