"""The program that downloads the encoder's files. `download.py` runs it, and nothing imports it.

The hub is sent no token, and nothing about the learner.
"""

import dataclasses
import json
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import httpx2
import huggingface_hub
from filelock import FileLock

from coursebot.common.errors import CoursebotError, ServiceError
from coursebot.common.files import NO_ROOM
from coursebot.config import network
from coursebot.search.encoder import files
from coursebot.search.encoder.download import REPORT_SECONDS, TRY_AGAIN, Report, hub_host

_CONNECT_SECONDS = 10


class Transport(httpx2.BaseTransport):
    """Sends requests through our proxy and certificates, and notes each host in the report.

    An error of our own class ends the download at once. After one of httpx2's, the hub's client
    would try again for minutes.
    """

    def __init__(self, report: Report, stall_seconds: float) -> None:
        self.report = report
        self.stall_seconds = stall_seconds
        self.bytes_of_earlier_files = 0

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        url = str(request.url)
        host = request.url.netloc.decode()
        self.report.host = host
        connect_seconds = min(self.stall_seconds, _CONNECT_SECONDS)
        limits = httpx2.Timeout(self.stall_seconds, connect=connect_seconds)
        request.extensions["timeout"] = limits.as_dict()
        network.limit_socks_greeting(request)
        # After a redirect, the second host may need another route than the first.
        route = network.make_transport(httpx2, url)
        try:
            response: httpx2.Response = route.handle_request(request)
        except httpx2.TransportError as error:
            unreachable = ServiceError(f"{host} cannot be reached", hint="")
            raise network.connection_error(url, error) or unreachable from None
        status = response.status_code
        if status == httpx2.codes.TOO_MANY_REQUESTS or response.is_server_error:
            raise ServiceError(f"{host} is busy or down (HTTP {status})", hint="")
        if response.is_client_error:
            raise ServiceError(f"{host} refused the request (HTTP {status})", hint="")
        if request.method == "GET" and response.is_success:
            self.report.received = self.bytes_of_earlier_files + _first_byte_of(response)
            assert isinstance(response.stream, httpx2.SyncByteStream)
            response.stream = CountedStream(response.stream, self.report)
        return response


class CountedStream(httpx2.SyncByteStream):
    """Counts bytes as they arrive. The hub's client reports only after each 10 MiB."""

    def __init__(self, stream: httpx2.SyncByteStream, report: Report) -> None:
        self._stream = stream
        self._report = report

    def __iter__(self) -> Iterator[bytes]:
        host = self._report.host
        try:
            for chunk in self._stream:
                self._report.received += len(chunk)
                if self._report.received > files.TOTAL_SIZE:
                    raise ServiceError(f"{host} sent more than the encoder's size", hint="")
                yield chunk
        except httpx2.TimeoutException:
            raise ServiceError(f"{host} stopped sending", hint="") from None

    def close(self) -> None:
        self._stream.close()


def _first_byte_of(response: httpx2.Response) -> int:
    """Return where a resumed download goes on, from a header such as `bytes 100-199/200`."""
    start = response.headers.get("Content-Range", "").removeprefix("bytes ").partition("-")[0]
    return int(start) if start.isdecimal() else 0


def download_files(folder: Path, transport: Transport) -> None:
    """Download the files that are missing or damaged."""
    huggingface_hub.set_client_factory(
        lambda: httpx2.Client(transport=transport, follow_redirects=True, trust_env=False)
    )
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        # A download that was stopped has left a part of a file there.
        shutil.rmtree(folder / ".cache", ignore_errors=True)
        for name, pinned in files.PINNED.items():
            if not files.is_sound(folder, name):
                _download_file(folder, name, transport.report)
            transport.bytes_of_earlier_files += pinned.size


def _download_file(folder: Path, name: str, report: Report) -> None:
    (folder / name).unlink(missing_ok=True)
    huggingface_hub.hf_hub_download(
        files.REPOSITORY,
        name,
        revision=files.REVISION,
        local_dir=folder,
        token=False,
        local_files_only=huggingface_hub.is_offline_mode(),
    )
    if not files.is_sound(folder, name):
        (folder / name).unlink()
        raise ServiceError(f"{report.host} sent another file in place of {name}", hint="")


def _explain(error: Exception, folder: Path, host: str) -> tuple[str, str]:
    """Return a failure's cause and fix. The client's own texts speak of tokens and of its API."""
    if isinstance(error, CoursebotError):
        return error.message, f"{error.hint} {TRY_AGAIN}".strip()
    if isinstance(error, OSError) and error.errno:
        return f"{folder} cannot be written: {error.strerror}", NO_ROOM
    if huggingface_hub.is_offline_mode():
        return f"HF_HUB_OFFLINE forbids asking {host}", f"Unset it. {TRY_AGAIN}"
    return f"{host} sent no usable reply ({type(error).__name__})", TRY_AGAIN


def _print_reports(report: Report, has_ended: threading.Event) -> None:
    """Print the report until the download has ended, or until nobody reads it any more."""
    is_last = False
    while not is_last:
        is_last = has_ended.wait(REPORT_SECONDS)
        try:
            print(json.dumps(dataclasses.asdict(report)), flush=True)
        except OSError:
            os._exit(1)


def main(folder: Path, stall_seconds: float) -> None:
    report = Report(hub_host())
    has_ended = threading.Event()
    threading.Thread(target=_print_reports, args=[report, has_ended]).start()
    try:
        download_files(folder, Transport(report, stall_seconds))
        report.is_complete = True
    except Exception as error:  # the hub's client has many kinds of error
        report.failure, report.hint = _explain(error, folder, report.host)
    finally:
        has_ended.set()


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
