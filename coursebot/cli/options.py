"""The options that several commands share."""

from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print JSON alone on stdout.")]
Locale = Annotated[str | None, Option(help="The catalog's language, such as de-de.")]
Refresh = Annotated[bool, Option("--refresh", help="Ask the catalog service first.")]
Offline = Annotated[bool, Option("--offline", help="Use the cache, else the starter list.")]
Provider = Annotated[str | None, Option(help="openai, azure or none.")]
Model = Annotated[str | None, Option(help="The model, or Azure deployment.")]
Api = Annotated[str | None, Option(help="responses (the default) or chat.")]
Role = Annotated[str | None, Option(help="Such as student or data analyst.")]
Level = Annotated[str | None, Option(help="beginner, intermediate or advanced.")]
