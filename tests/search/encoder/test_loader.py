"""Getting the encoder: its download, its deadline, and machines that cannot run it."""

import gc
import os
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock

from coursebot.common.notices import Warned, Working
from coursebot.config.settings import Settings
from coursebot.search.encoder import files, runtime
from coursebot.search.encoder.loader import EncoderLoader
from tests.standins.hub import HubServer
from tests.support import COMMAND, in_a_process


@pytest.fixture
def hub(encoder_folder, monkeypatch):
    with HubServer({name: (encoder_folder / name).read_bytes() for name in files.PINNED}) as server:
        monkeypatch.delenv("COURSEBOT_ENCODER")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_TOKEN", "hf_the_users_own")
        yield server


@pytest.fixture
def notices():
    return []


@pytest.fixture
def new_loader(notices):
    return lambda: EncoderLoader(Settings(), notices.append)


def warnings_in(notices):
    return [notice.message for notice in notices if isinstance(notice, Warned)]


def host_of(url):
    return url.removeprefix("http://")


def trickle(hub, until):
    """Send ten bytes in each twentieth of a second, and the rest once `until` is set."""

    def send(content):
        sent = 0
        while not until.wait(0.05):
            yield content[sent : sent + 10]
            sent += 10
        yield content[sent:]

    hub.file_host.send = send


def stall(hub, until):
    def send(content):
        yield content[:1000]
        until.wait()

    hub.file_host.send = send


def test_it_is_downloaded_once_and_the_hub_learns_nothing(hub, home):
    in_a_process("thanks for the zeppelins")
    asked = len(hub.requests)
    in_a_process("thanks")
    assert files.are_sound(home / "encoder") and len(hub.requests) == asked
    assert hub.file_host.requests
    sent = str(hub.requests + hub.file_host.requests)
    assert "zeppelins" not in sent and "hf_the_users_own" not in sent


@pytest.mark.parametrize("fault", ["down", "another file"])
def test_a_failed_download_is_not_tried_on_every_run(hub, fault):
    if fault == "down":
        hub.status = 503
    else:
        hub.contents[files.MODEL] = b"something else"
    first = in_a_process("helm")
    asked = len(hub.requests)
    assert "with Helm" in first.stdout and first.stderr.count("words alone") == 1
    assert "with Helm" in in_a_process("helm").stdout and len(hub.requests) == asked
    in_a_process("sync")
    assert len(hub.requests) > asked


def test_offline_downloads_nothing(hub):
    assert "cloud concepts" in in_a_process("--offline", "Azure").stdout and not hub.requests


@pytest.mark.parametrize("fault", [stall, trickle])
def test_a_download_that_never_ends_holds_up_neither_answer_nor_exit(hub, home, monkeypatch, fault):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "4")
    fault(hub, until=hub.released)
    done = in_a_process("helm")
    assert "with Helm" in done.stdout
    assert done.stderr.count("words alone") == 1 and "coursebot sync" in done.stderr
    with FileLock(home / "encoder" / "download.lock", timeout=10):  # the download has ended too
        assert not files.are_in(home / "encoder")


def test_a_download_goes_on_after_the_deadline(hub, new_loader, notices, monkeypatch):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "2")
    line_is_fast = threading.Event()
    trickle(hub, until=line_is_fast)
    loader = new_loader()
    assert loader.get() is None
    notices.clear()
    assert loader.get() is None and notices == []  # it neither waits nor warns again
    line_is_fast.set()
    assert loader.get_patiently() is loader.get() is not None
    assert len(hub.file_host.requests) == 1


def test_sync_waits_as_long_as_bytes_arrive_and_shows_progress(hub, monkeypatch):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "1")
    line_is_fast = threading.Event()
    trickle(hub, until=line_is_fast)
    amounts = set()

    def notify(notice):
        assert isinstance(notice, Working)
        amounts.add(notice.done)
        if len(amounts) > 20:  # ten come in a second, so the timeout has passed
            line_is_fast.set()

    assert EncoderLoader(Settings(), notify).get_patiently()


def test_sync_gives_up_when_no_bytes_arrive(hub, new_loader, notices, monkeypatch):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "1")
    stall(hub, until=hub.released)
    assert new_loader().get_patiently() is None
    assert f"{host_of(hub.redirect_url)} stopped sending" in warnings_in(notices)[0]


@pytest.mark.parametrize("fault", [401, 403, 429, "closed"])
@pytest.mark.parametrize("is_second_host", [False, True])
def test_a_refusal_names_its_host_and_a_way_round(
    hub, new_loader, notices, monkeypatch, closed_port, fault, is_second_host
):
    if fault != "closed":
        (hub.file_host if is_second_host else hub).status = fault
    elif is_second_host:
        hub.redirect_url = closed_port.replace("127.0.0.1", "localhost")
    else:
        monkeypatch.setenv("HF_ENDPOINT", closed_port)
    assert new_loader().get() is None
    [warning] = warnings_in(notices)
    assert host_of(hub.redirect_url if is_second_host else os.environ["HF_ENDPOINT"]) in warning
    assert "HF_ENDPOINT" in warning and "COURSEBOT_ENCODER" in warning
    assert "token" not in warning and "Signature" not in warning


def test_another_hub_is_tried_at_once(hub, new_loader, monkeypatch, closed_port):
    monkeypatch.setenv("HF_ENDPOINT", closed_port)
    assert new_loader().get() is None
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    assert new_loader().get()


def test_threads_share_one_download(hub, new_loader):
    loader = new_loader()
    loader.load_in_background()
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(get) for get in [loader.get] * 3]
    [encoder] = {call.result() for call in calls}
    assert encoder and len(hub.file_host.requests) == 1


def test_a_damaged_download_is_replaced(hub, new_loader, home):
    assert new_loader().get()
    (home / "encoder" / files.TOKENIZER).write_bytes(b"half")
    assert new_loader().get() and files.are_sound(home / "encoder")


def test_the_download_imports_nothing_from_the_working_directory(
    hub, new_loader, tmp_path, monkeypatch
):
    (tmp_path / "huggingface_hub.py").write_text("raise SystemExit(9)")
    monkeypatch.setattr(sys, "path", ["", str(tmp_path), *sys.path])
    monkeypatch.setenv("PYTHONPATH", ".")
    assert new_loader().get()


PROGRAM_WITH_ITS_OWN_CLIENT = """
import os, httpx2, huggingface_hub as hub
client = httpx2.Client()
hub.set_client_factory(lambda: client)
hub.logging.set_verbosity_info()
environment = dict(os.environ)
import coursebot
coursebot.ask("kubernetes")
assert hub.get_session() is client
assert hub.logging.get_verbosity() == hub.logging.INFO
assert dict(os.environ) == environment
"""


def test_a_program_keeps_its_own_hub_client_and_we_send_no_telemetry(hub, home, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "0")
    monkeypatch.setenv("HF_HUB_USER_AGENT_ORIGIN", "their-program")
    in_a_process("-c", PROGRAM_WITH_ITS_OWN_CLIENT, command=[sys.executable])
    assert files.are_sound(home / "encoder")
    # With telemetry on, the client also asks for /api/agent-harnesses.
    assert all("/resolve/" in request.path for request in hub.requests)
    assert "their-program" not in str(hub.requests)


@pytest.mark.parametrize("is_installed", [False, True])
def test_with_no_runtime_nothing_is_downloaded_and_the_cause_is_said_once(
    hub, run, tmp_path, monkeypatch, is_installed
):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    cause = "onnxruntime is not installed"
    if is_installed:
        cause = "DLL load failed"
        (tmp_path / "onnxruntime.py").write_text(f"raise ImportError('{cause}')")
        monkeypatch.syspath_prepend(tmp_path)
        del sys.modules["onnxruntime"]
    first = run("helm")
    assert "with Helm" in first.out and first.err.count(cause) == 1
    assert "encoder" not in run("helm").err + run("sync").err
    assert cause in run("doctor", "--json").out
    assert not hub.requests


def test_on_windows_a_library_that_does_not_load_points_to_visual_cpp(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        broken = runtime.failure_of("onnxruntime", ImportError("DLL load failed"))
        absent = runtime.failure_of("onnxruntime", ModuleNotFoundError(name="onnxruntime"))
    assert "Visual C++" in broken.hint and "Visual C++" not in absent.hint


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize("kilobytes", [250_000, 350_000, 450_000])
def test_with_little_memory_search_goes_by_words(hub, kilobytes):
    limited = ["sh", "-c", f'ulimit -v {kilobytes} && exec "$@"', "sh", *COMMAND]
    done = subprocess.run([*limited, "helm"], capture_output=True, text=True)
    assert "memory is limited" in done.stderr.lower() and "as a bug" not in done.stderr
    assert "with Helm" in done.stdout or (kilobytes < 350_000 and done.returncode == 1)
    assert not hub.requests


@pytest.mark.posix("devices, pipes and sparse files")
@pytest.mark.parametrize("kind", ["device", "pipe", "huge"])
def test_an_endless_file_is_not_read(encoder_folder, new_loader, notices, home, monkeypatch, kind):
    model = home / "theirs" / files.MODEL
    model.parent.mkdir(parents=True)
    if kind == "device":
        model.symlink_to("/dev/zero")
    elif kind == "pipe":
        os.mkfifo(model)
    else:
        model.touch()
        os.truncate(model, 2**40)
    monkeypatch.setenv("COURSEBOT_ENCODER", str(home / "theirs"))
    assert new_loader().get() is None
    [warning] = warnings_in(notices)
    assert f"{model} is {'damaged' if kind == 'huge' else 'not a regular file'}" in warning


def test_a_loader_that_is_no_longer_used_is_freed(meaning):
    before = set(threading.enumerate())
    loader = EncoderLoader(Settings(), lambda notice: None)
    loader.load_in_background()
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert loader.get()
    reference = weakref.ref(loader)
    del loader
    gc.collect()
    assert reference() is None
