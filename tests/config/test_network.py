"""Proxies and certificates. The proxy is a stand-in on loopback."""

import random
import select
import socket
import socketserver
import ssl
import threading
import urllib.request
from pathlib import Path

import httpx
import pytest
import trustme

from coursebot.common.errors import ConfigError
from coursebot.config.network import make_transport, proxy_for
from tests import madeup
from tests.standins.http import Response, Server
from tests.standins.learn import LearnServer
from tests.standins.model import KEY, ModelServer

PASSWORD = "proxy-pass-123"


class WantsAPassword(Server):
    def handle(self, request):
        return Response(status=407)


@pytest.fixture
def proxy():
    with WantsAPassword() as server:
        yield server


@pytest.fixture
def remote(monkeypatch):
    """Services that are only ever asked for through the stand-in proxy."""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://model.invalid/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", "https://catalog.invalid/")


@pytest.mark.parametrize("name", ["HTTP_PROXY", "http_proxy", "ALL_PROXY"])
def test_loopback_is_never_proxied(server, proxy, run, monkeypatch, name):
    monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("NO_PROXY", "localhost,[::1],bad:port,*")
    assert run("--json", "azure").json["calls"][0]["result"]["source"] == "catalog"
    assert not proxy.requests


@pytest.mark.parametrize("command", [["--offline", "azure"], ["sync"]])
@pytest.mark.parametrize("scheme", ["http", "socks"])
def test_a_proxy_that_fails_is_named_without_its_password(
    remote, proxy, run, monkeypatch, command, scheme
):
    monkeypatch.setenv("COURSEBOT_TIMEOUT", "0.5")
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http://", f"{scheme}://me:{PASSWORD}@"))
    outcome = run(*command)
    assert outcome.code == 1 and "ALL_PROXY" in outcome.err and PASSWORD not in outcome.err


@pytest.mark.parametrize(
    "value",
    [
        "ftp://a:1",
        "socks4://a:1",
        "http://a:port",
        "http://",
        "http://[",
        "a b",
        f"http://me:{PASSWORD}/x@a",
    ],
)
def test_a_bad_proxy_address_names_its_variable(remote, run, monkeypatch, value):
    monkeypatch.setenv("https_proxy", value)
    for command in (["--offline", "azure"], ["sync"], ["doctor"]):
        outcome = run(*command)
        assert outcome.code and "https_proxy" in (outcome.out + outcome.err).lower()
        assert PASSWORD not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("no_proxy", "url", "is_exempt"),
    [
        ("localhost,[::1], .corp.example", "https://ai.corp.example", True),
        ("corp.example", "https://notcorp.example", False),
        ("*.example:8443", "https://a.example:8443", True),
        ("a.example:8443", "https://a.example", False),
        ("10.0.0.0/8", "https://10.1.2.3", True),
        ("", "http://localhost:1", True),
        ("", "http://[::1]:1", True),
        ("*", "https://a.example", True),
    ],
)
def test_no_proxy(monkeypatch, no_proxy, url, is_exempt):
    monkeypatch.setenv("ALL_PROXY", "proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(url) is None) == is_exempt


def test_any_proxy_setting_is_read_or_named(monkeypatch):
    chance, read = random.Random(0), 0
    pieces = [
        "http://",
        "socks://",
        "a",
        ".",
        ":",
        "80",
        "@",
        "[",
        "]",
        "::1",
        "%",
        "/",
        "é",
        " ",
        ",",
        "*",
    ]
    for _ in range(1000):
        for name in ("HTTPS_PROXY", "NO_PROXY"):
            monkeypatch.setenv(name, "".join(chance.choices(pieces, k=chance.randint(1, 6))))
        try:
            proxy = proxy_for("https://model.invalid")
            if proxy:
                make_transport(httpx, "https://model.invalid").close()
                read += bool(str(proxy))
        except ConfigError as error:
            assert "HTTPS_PROXY" in error.message
    assert read > 20


def test_doctor_shows_the_proxy_and_the_trust_store(remote, proxy, run, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", f"//me:{PASSWORD}@"))
    shown = run("doctor").out
    assert f"Proxy for the model: {proxy.url} (HTTPS_PROXY)" in shown and "Trust store" in shown
    assert PASSWORD not in shown


@pytest.mark.parametrize("name", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
@pytest.mark.posix("an added certificate, which truststore cannot use under Wine")
def test_a_companys_certificate_is_refused_by_name_until_it_is_trusted(run, monkeypatch, name):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path("company.pem")
    learn, model = LearnServer(madeup.catalog()), ModelServer()
    for server in (learn, model):
        server.use_tls(context)
    monkeypatch.setenv("COURSEBOT_CATALOG_URL", f"{learn.url}/api/catalog/")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with learn, model:
        for value, words in [
            ("", "certificate of 127.0.0.1"),
            ("missing.pem", name),
            (__file__, name),
        ]:
            monkeypatch.setenv(name, value)
            assert words in run("sync").err and words in run("--offline", "azure").err
        monkeypatch.setenv(name, "company.pem")
        assert run("sync").code == run("azure").code == 0


@pytest.mark.parametrize("name", ["OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_CUSTOM_HEADERS"])
def test_a_header_that_cannot_be_sent_names_its_variable(server, run, monkeypatch, name):
    monkeypatch.setenv(name, "X-Team: “a”")
    outcome = run("azure")
    assert outcome.code == 3 and name in outcome.err


def test_a_turn_works_over_tls_through_a_proxy(run, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("model.invalid").configure_cert(context)
    Path("certificates").mkdir()
    authority.cert_pem.write_to_path("certificates/company.pem")
    model, asked = ModelServer(), []
    model.use_tls(context)

    class Tunnel(socketserver.BaseRequestHandler):
        """Whatever host is asked for, it connects to the stand-in."""

        def handle(self):
            asked.append(self.request.recv(4096).split()[1])
            with socket.create_connection(("127.0.0.1", int(model.url.rpartition(":")[2]))) as far:
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                ends = {self.request: far, far: self.request}
                while (ready := select.select(list(ends), [], [], 10)[0]) and (
                    data := ready[0].recv(65536)
                ):
                    ends[ready[0]].sendall(data)

    with model, socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("SSL_CERT_DIR", "certificates")
        monkeypatch.setenv("OPENAI_BASE_URL", "https://model.invalid/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        outcome = run("azure")
        proxy.shutdown()
    assert outcome.code == 0 and set(asked) == {b"model.invalid:443"}


@pytest.mark.parametrize("no_proxy", ["", "other.invalid"])
def test_the_systems_proxy_and_its_bypass_list_hold_with_or_without_no_proxy(monkeypatch, no_proxy):
    """As urllib behaves on Windows."""
    system, variables = {"https": "http://proxy.invalid:1"}, urllib.request.getproxies_environment
    for name, function in {
        "getproxies": lambda: variables() or system,
        "getproxies_registry": lambda: system,
        "proxy_bypass": lambda host: not variables() and host == "inside.invalid",
        "proxy_bypass_registry": lambda host: host == "inside.invalid",
    }.items():
        monkeypatch.setattr(urllib.request, name, function, raising=False)
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert proxy_for("https://model.invalid") and not proxy_for("https://inside.invalid")
