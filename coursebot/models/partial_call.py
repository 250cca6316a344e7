"""A tool call that is still arriving. Chat Completions streams each call in fragments."""

from dataclasses import dataclass, field

from coursebot.common.json_values import Json


@dataclass
class PartialCall:
    """What the fragments of one call have said so far."""

    index: int
    call_id: str | None
    name: str | None = None
    arguments: str = ""  # JSON text, which may be incomplete
    fragment_count: int = 0
    server_fields: Json = field(default_factory=dict)  # fields that the server wants back
