"""The short form that asks for a plan's deadline, pace and days."""

from collections.abc import Callable

from coursebot.common.errors import UsageError
from coursebot.learner.planning.request import DEFAULT_HOURS, PlanOptions, new_request
from coursebot.ui.screen import Screen


def ask_for_times(screen: Screen, pace: str | None, is_a_change: bool) -> list[str]:
    """The options of the plan command. A wrong answer is asked for again."""

    def ask(question: str, default: str, options: Callable[[str], PlanOptions]) -> str:
        while (
            typed := screen.ask(f"{question} [{'as it is' if is_a_change else default}]:")
        ) is not None:
            if (typed := typed.strip("\"'")).lower() in ("", "none"):
                return ""
            try:
                new_request([], options(typed))
                return typed
            except UsageError as error:
                screen.err.say(f"{error.message} {error.hint}", "yellow")
        raise KeyboardInterrupt  # Ctrl-D cancels the form, as Ctrl-C does

    def with_pace(days: str) -> PlanOptions:
        return PlanOptions(hours_per_week=None if "=" in days else hours, days=days or None)

    screen.err.say("Three questions. Enter takes what is in brackets.", "dim")
    deadline = ask(
        'Deadline ("31 March", "in ten weeks")', "none", lambda t: PlanOptions(deadline=t)
    )
    usual = pace or ("what it needs" if deadline else f"{DEFAULT_HOURS:g}")
    hours = ask('Hours a week (4, "45 minutes a day")', usual, lambda t: PlanOptions(t)) or pace
    days = ask('Days ("weekdays", "mon=1,sat=4")', "every day", with_pace)
    given = {
        "--deadline": deadline,
        "--hours-per-week": with_pace(days).hours_per_week,
        "--days": days,
    }
    return [word for option, value in given.items() if value for word in (option, str(value))]
