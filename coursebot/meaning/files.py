"""The encoder's files: where they are, downloading them once, and checking them."""

import contextlib
import hashlib
import logging
import os
from pathlib import Path
from typing import Any

from coursebot.common.errors import CoursebotError, ServiceError
from coursebot.common.notices import Notify, Working
from coursebot.common.text import one_line, shorten
from coursebot.config import network

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_SHA_256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_CONNECT_SECONDS = 10


class NoEncoder(CoursebotError):
    """Search goes on without it."""


def are_in(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _SHA_256)


def are_sound(folder: Path) -> bool:
    try:
        return all(read_checked(folder, name) for name in _SHA_256)
    except NoEncoder:
        return False


def read_checked(folder: Path, name: str) -> bytes:
    hint = "Run coursebot sync, or correct COURSEBOT_ENCODER."
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise NoEncoder(f"Cannot read {folder / name}: {error.strerror}.", hint=hint) from None
    if hashlib.sha256(content).hexdigest() != _SHA_256[name]:
        raise NoEncoder(f"{folder / name} is damaged, or is not from {REPOSITORY}.", hint=hint)
    return content


def download(folder: Path, timeout: float, notify: Notify) -> None:
    """Only what is missing or damaged. The hub is sent no token, and nothing of the learner's."""
    # The hub's other way to download, Xet, would not use our proxy and certificates.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    hub.logging.set_verbosity(logging.ERROR)
    hub.set_client_factory(lambda: _client(timeout))
    try:
        for name in _SHA_256:
            with contextlib.suppress(NoEncoder):
                read_checked(folder, name)
                continue
            (folder / name).unlink(missing_ok=True)
            hub.hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                local_dir=folder,
                token=False,
                local_files_only=hub.is_offline_mode(),
                tqdm_class=_progress_to(notify),
            )
            read_checked(folder, name)
    except Exception as error:  # the hub's client has many kinds of error
        cause = shorten(one_line(str(error)), 200).rstrip(".")
        hint = "Run coursebot sync to try again."
        raise NoEncoder(
            f"The sentence encoder could not be downloaded: {cause}.", hint=hint
        ) from None
    finally:
        notify(Working(None))


def _client(timeout: float) -> Any:
    """Our error ends the download at once. After its own, the hub's client would try for long."""
    import httpx2

    class ByOurNetwork(httpx2.BaseTransport):
        def handle_request(self, request: httpx2.Request) -> httpx2.Response:
            url, host = str(request.url), request.url.host
            limits = httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
            request.extensions["timeout"] = limits.as_dict()
            network.limit_socks_greeting(request)
            try:  # the files come from another host than the first request, so from another route
                response: httpx2.Response = network.make_transport(httpx2, url).handle_request(
                    request
                )
            except httpx2.TransportError as error:
                plain = ServiceError(f"{host} cannot be reached", hint="")
                raise network.connection_error(url, error) or plain from None
            if response.status_code == 429 or response.status_code >= 500:
                raise ServiceError(f"{host} is busy or down (HTTP {response.status_code})", hint="")
            return response

    return httpx2.Client(transport=ByOurNetwork(), follow_redirects=True, trust_env=False)


def _progress_to(notify: Notify) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
            self._done, self._size = options.get("initial", 0), options.get("total")

        def update(self, n: float | None = 1) -> None:
            self._done += int(n or 0)
            notify(Working("Downloading the sentence encoder", self._done, self._size))

    return Progress
