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


class Form(NamedTuple):
    """How a request differs from our usual one."""

    left_out: frozenset[str] = frozenset()  # parameters, and fields that the server itself sent
    stale_ids: frozenset[str] = frozenset()  # of items whose reasoning the server cannot read
    is_plainest: bool = False

    def applied_to(self, request: Request) -> Request:
        items = [
            kept
            for item in quirks.without_fields(request.items, self.left_out)
            for kept in (
                quirks.without_reasoning([item]) if item.get("id") in self.stale_ids else [item]
            )
        ]
        request = replace(request, items=items)
        return quirks.plainest(request) if self.is_plainest else request


class Forms:
    """What one conversation remembers."""

    def __init__(self, optional_names: Sequence[str]) -> None:
        self.optional_names, self.kept = optional_names, Form()

    def begin(self) -> "Attempt":
        return Attempt(self)

    def keep(self, form: Form) -> None:
        self.kept = form


class Attempt:
    """The forms that are tried for one request. No change is tried twice, so the tries end."""

    def __init__(self, forms: Forms) -> None:
        self.form, self._forms = forms.kept, forms
        self._tried: set[Form] = set() if forms.kept != Form() else {Form()}
        self._first_error: CoursebotError | None = None

    def change_after(
        self, rejection: Rejection, error: CoursebotError, request: Request, body: Json
    ) -> str | None:
        """Move to the next form, and say what has changed. None if no change can help."""
        changes = self._changes(rejection, error, request, body) if rejection.is_bad_request else ()
        for form, what in changes:
            if form not in self._tried:
                self._tried.add(form)
                self.form = form
                return what
        return None

    def error_to_report(self, rejection: Rejection, error: CoursebotError) -> CoursebotError:
        """If our changes were refused too, the first refusal says most about the cause."""
        is_unclear = rejection.needs_responses_api or isinstance(error, NotUnderstood)
        return self._first_error if self._first_error and is_unclear else error

    def _changes(
        self, rejection: Rejection, error: CoursebotError, request: Request, body: Json
    ) -> Iterator[tuple[Form, str]]:
        form = self.form
        if rejection.cannot_read_reasoning:
            ids = frozenset(item["id"] for item in request.items if "id" in item)
            yield form._replace(stale_ids=ids), "The server cannot read its earlier reasoning."
        elif not rejection.needs_responses_api and (name := self._named(rejection, body)):
            without = form._replace(left_out=form.left_out | {name})
            yield without, f"The server does not take {name!r}, so it is left out."
        # Groq refuses a call that is not strict after its model has written it.
        is_refused_call = isinstance(error, ToolUseFailed) and request.tool_choice != "none"
        is_unclear = is_refused_call or isinstance(error, NotUnderstood)
        if is_unclear or rejection.needs_responses_api:
            self._forms.keep(Form())
            yield Form(), "The server refused the changed request, so the usual form is sent."
        if is_unclear:
            self._first_error = self._first_error or error
            plainest = Form(is_plainest=True)
            yield plainest, "The server refused the request, so the plainest form is sent."

    def _named(self, rejection: Rejection, body: Json) -> str | None:
        """The optional parameter that an error names, or a field that the server had sent."""
        parts = [part for m in body.get("messages", []) for part in (m, *m.get("tool_calls", []))]
        fields = sorted({name for part in parts for name in part} - _STANDARD_FIELDS)
        names = [*fields, *(name for name in self._forms.optional_names if name in body)]
        said = f"{rejection.param} {rejection.text}"
        return next((name for name in names if re.search(rf"\b{re.escape(name)}\b", said)), None)
