"""Changing a request that a server refuses.

One rule says what we remember: a change is kept only if the request then works, and it is
forgotten when a request that has it is refused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from coursebot.calling.model import Request
from coursebot.common.errors import CoursebotError
from coursebot.common.json_values import Json
from coursebot.models import quirks
from coursebot.models.failures import NotUnderstood, Rejection, ToolUseFailed

_STANDARD_FIELDS = {"role", "content", "tool_calls", "tool_call_id", "id", "type", "function"}


class RequestVariant(NamedTuple):
    """How a request differs from our usual one."""

    left_out: frozenset[str] = frozenset()  # parameters, and fields that the server itself sent
    stale_ids: frozenset[str] = frozenset()  # the items whose reasoning the server cannot read
    is_plainest: bool = False

    def applied_to(self, request: Request) -> Request:
        """Return a copy of the request with this variant's changes."""
        items: list[Json] = []
        for item in quirks.without_fields(request.items, self.left_out):
            if item.get("id") in self.stale_ids:
                items += quirks.without_reasoning([item])
            else:
                items.append(item)
        request = replace(request, items=items)
        return quirks.plainest(request) if self.is_plainest else request


_USUAL = RequestVariant()
_PLAINEST = RequestVariant(is_plainest=True)


class VariantMemory:
    """Remembers, for one conversation, the variant that worked last."""

    def __init__(self, optional_names: Sequence[str]) -> None:
        self.optional_names = optional_names  # the parameters that may be left out
        self.kept = _USUAL

    def keep(self, variant: RequestVariant) -> None:
        """Start later requests with this variant."""
        self.kept = variant

    def forget(self) -> None:
        """Start later requests with no changes."""
        self.kept = _USUAL


class Attempt:
    """The variants that are tried for one request. No change is tried twice, so the tries end."""

    def __init__(self, memory: VariantMemory) -> None:
        self.variant = memory.kept
        self._memory = memory
        self._first_error: CoursebotError | None = None
        self._tried: set[RequestVariant] = set()
        if self.variant == _USUAL:
            self._tried.add(_USUAL)

    def change_after(
        self, rejection: Rejection, error: CoursebotError, request: Request, body: Json
    ) -> str | None:
        """Move to the next variant and return what has changed, or None if no change can help."""
        if not rejection.is_bad_request:
            return None
        for variant, description in self._candidates(rejection, error, request, body):
            if variant not in self._tried:
                self._tried.add(variant)
                self.variant = variant
                return description
        return None

    def error_to_report(self, rejection: Rejection, error: CoursebotError) -> CoursebotError:
        """Return the error to show. If the last one is unclear, the first says more."""
        is_unclear = rejection.needs_responses_api or isinstance(error, NotUnderstood)
        if is_unclear and self._first_error:
            return self._first_error
        return error

    def _candidates(
        self, rejection: Rejection, error: CoursebotError, request: Request, body: Json
    ) -> Iterator[tuple[RequestVariant, str]]:
        """Yield each variant that may help, with its description. The smallest change is first.

        The caller stops at the first new variant, so a later step runs only if it is needed.
        """
        if rejection.cannot_read_reasoning:
            ids = frozenset(item["id"] for item in request.items if "id" in item)
            variant = self.variant._replace(stale_ids=ids)
            yield variant, "The server cannot read its earlier reasoning."
        elif not rejection.needs_responses_api:
            name = self._refused_name(rejection, body)
            if name:
                variant = self.variant._replace(left_out=self.variant.left_out | {name})
                yield variant, f"The server does not take {name!r}, so it is left out."

        # Groq refuses a call that is not strict after its model has written it.
        is_refused_call = isinstance(error, ToolUseFailed) and request.tool_choice != "none"
        is_unclear = is_refused_call or isinstance(error, NotUnderstood)
        if is_unclear or rejection.needs_responses_api:
            self._memory.forget()
            yield _USUAL, "The server refused the changed request, so the usual form is sent."
        if is_unclear:
            self._first_error = self._first_error or error
            yield _PLAINEST, "The server refused the request, so the plainest form is sent."

    def _refused_name(self, rejection: Rejection, body: Json) -> str | None:
        """Return the server's own field or the optional parameter that the error names, if any."""
        parameters = [name for name in self._memory.optional_names if name in body]
        complaint = f"{rejection.param} {rejection.text}"
        for name in _server_fields_in(body) + parameters:
            if re.search(rf"\b{re.escape(name)}\b", complaint):
                return name
        return None


def _server_fields_in(body: Json) -> list[str]:
    """Return the names of the fields that came from the server, and that we are sending back."""
    names: set[str] = set()
    for message in body.get("messages", []):
        names.update(message)
        for call in message.get("tool_calls", []):
            names.update(call)
    return sorted(names - _STANDARD_FIELDS)
