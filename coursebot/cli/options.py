"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print JSON alone on stdout.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]

Provider = Annotated[str | None, Option(help="openai, azure or none.")]
ModelName = Annotated[str | None, Option(help="The model, or Azure deployment.")]
Api = Annotated[str | None, Option(help="responses (the default) or chat.")]

Locale = Annotated[str | None, Option(help="The catalog's language, such as de-de.")]
Refresh = Annotated[bool, Option("--refresh", help="Ask the catalog service first.")]
Offline = Annotated[bool, Option("--offline", help="Make no catalog request.")]

MaxRounds = Annotated[
    int | None, Option(min=1, help="Rounds of tool calls in a turn: 1, or 2 in a conversation.")
]
YesToAll = Annotated[bool, Option("--yes", "-y", help="Agree to whatever is proposed.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print the answer only.")]
Full = Annotated[bool, Option("--full", help="Fold nothing on a terminal.")]
ShowTrace = Annotated[bool, Option("--trace", help="Show each step on stderr.")]
TraceFile = Annotated[Path | None, Option(help="Write the steps as JSON Lines.")]
ToolFiles = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Offer the Tool classes in this Python file too."),
]

Role = Annotated[str | None, Option(help="Such as student or data analyst.")]
LevelName = Annotated[str | None, Option(help="beginner, intermediate or advanced.")]
Hours = Annotated[
    str | None, Option(metavar="HOURS", help='The pace: 4, 2.5 or "45 minutes a day".')
]
Days = Annotated[
    str | None, Option(help="weekdays, weekends, mon,wed, or with hours: mon=1,tue=2,sat=4.")
]
Date = Annotated[
    str | None, Option("--date", metavar="DATE", help="The day, if not today: yesterday, 3 May.")
]
Off = Annotated[
    list[str] | None, Option(metavar="DATES", help="A day off, or FIRST..LAST. May be repeated.")
]
Skip = Annotated[
    list[str] | None,
    Option(metavar="WHAT", help="Leave out a goal, item, path, topic or area. May be repeated."),
]
First = Annotated[
    list[str] | None,
    Option(metavar="WHAT", help="Start with a goal, item or skill area. May be repeated."),
]
Deadlines = Annotated[
    list[str] | None,
    Option(
        metavar="[GOAL=]DATE", help='Such as 2027-03-31, or AZ-900="in ten weeks". May be repeated.'
    ),
]
Fit = Annotated[
    bool | None,
    Option("--fit/--no-fit", help="Cut or fill the plan to the time before the deadline."),
]
Undo = Annotated[bool, Option("--undo", help="Take the mark back.")]
Export = Annotated[
    str | None, Option(metavar="FILE", help="Write it as .md or .csv too; a plan also as .ics.")
]
