"""The HTTP set-up of the model's client and the catalog's: proxy, trust store, and their errors."""

import contextlib
import ipaddress
import os
import re
import threading
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from coursebot.common.addresses import is_loopback
from coursebot.common.errors import ConfigError, ServiceError
from coursebot.common.text import one_line, shorten

if TYPE_CHECKING:
    import ssl

_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_SYSTEM_SETTINGS = ("registry", "macosx_sysconf")
_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


@dataclass(frozen=True)
class Proxy:
    url: str = field(repr=False)
    origin: str  # the variable that names it

    def __str__(self) -> str:
        """Without its user name and password."""
        url = urlsplit(self.url)
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]} ({self.origin})"


def make_transport(library: ModuleType, url: str) -> Any:
    """A transport for requests to `url`. `library` is httpx, or httpx2 for the openai SDK."""
    proxy = proxy_for(url)
    has_secure_proxy = bool(proxy and proxy.url.startswith("https:"))
    context = trust_store(with_variables=url.startswith("https:") or has_secure_proxy)
    if not proxy:
        return library.HTTPTransport(verify=context)
    try:
        route = library.Proxy(proxy.url, ssl_context=context if has_secure_proxy else None)
    except (ValueError, library.InvalidURL):
        raise _bad_proxy(proxy.origin) from None
    return library.HTTPTransport(verify=context, proxy=route)


def limit_socks_greeting(request: Any) -> None:
    """httpx waits without a time limit for a SOCKS proxy's first reply. This closes the socket."""
    import socket

    timers: list[threading.Timer] = []

    def close(connection: socket.socket) -> None:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def follow(event: str, details: dict[str, Any]) -> None:
        if event.endswith("setup_socks5_connection.started"):
            connection = details["stream"].get_extra_info("socket")
            timers.append(
                threading.Timer(request.extensions["timeout"]["connect"], close, [connection])
            )
            timers[-1].start()
        elif timers:
            timers.pop().cancel()

    request.extensions["trace"] = follow


def proxy_for(url: str) -> Proxy | None:
    target = urlsplit(url)
    host = target.hostname or ""
    if is_loopback(host):  # a proxy would get the key in clear text
        return None
    proxies = {kind: value.strip() for kind, value in _proxies_for(host).items() if value.strip()}
    kind = next((kind for kind in (target.scheme, "all") if kind in proxies), None)
    if kind is None or _is_exempt(host, target.port, proxies.get("no", "")):
        return None
    variables = (
        name for name in sorted(os.environ, reverse=True) if name.lower() == f"{kind}_proxy"
    )
    origin, address = next(variables, "the system's proxy setting"), proxies[kind].strip("\"'")
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        scheme = "socks5" if parts.scheme == "socks" else parts.scheme
        is_host = re.fullmatch(r"[\w.:%-]+", parts.hostname or "") and parts.port != 0
        if (
            scheme in _PROXY_SCHEMES
            and is_host
            and "@" not in parts.path + parts.query + parts.fragment
        ):
            return Proxy(f"{scheme}://{parts.netloc}", origin)
    except ValueError:
        pass
    raise _bad_proxy(origin)


def _proxies_for(host: str) -> dict[str, str]:
    """The variables' proxies, or else those of Windows or macOS, which have a bypass list."""
    from urllib import request

    proxies = request.getproxies()
    if request.getproxies_environment().keys() - {"no"}:
        return proxies
    # With only NO_PROXY set, urllib would not look at the system's settings.
    system = next((name for name in _SYSTEM_SETTINGS if hasattr(request, f"getproxies_{name}")), "")
    if system and proxies.keys() == {"no"}:
        is_bypassed = getattr(request, f"proxy_bypass_{system}", request.proxy_bypass)
        return {} if is_bypassed(host) else getattr(request, f"getproxies_{system}")() | proxies
    return {} if request.proxy_bypass(host) else proxies


def _bad_proxy(origin: str) -> ConfigError:
    """The value is not shown, because it may contain a password."""
    hint = (
        "Write it as http://host:port or socks5://host:port, with any special character in a "
        "password %-encoded, or unset it."
    )
    return ConfigError(f"{origin} is not a proxy address that coursebot can use.", hint=hint)


def _is_exempt(host: str, port: int | None, no_proxy: str) -> bool:
    """NO_PROXY has names, name:port, addresses and networks. Other entries match nothing."""
    for entry in filter(None, re.split(r"[,;\s]+", no_proxy.lower())):
        name = re.sub(r"^\w+://|/$", "", entry).removesuffix(f":{port}" if port else ":443")
        name = name.strip("\"'[]").lstrip("*.")
        if entry == "*" or (name and f".{host}".endswith(f".{name}")):
            return True
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(name, strict=False):
                return True
    return False


def trust_store(*, with_variables: bool = True) -> "ssl.SSLContext":
    """The system's certificates, and those that the usual variables name."""
    import ssl

    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    names = certificate_variables() if with_variables else []
    usual = ssl.get_default_verify_paths()  # OpenSSL skips these if its variables are set
    if names and Path(usual.openssl_cafile).is_file():
        context.load_verify_locations(usual.openssl_cafile)
    if names:
        context.load_verify_locations(capath=usual.openssl_capath)
    for name in names:
        place = os.environ[name]
        try:
            if name == "SSL_CERT_DIR" or Path(place).is_dir():
                _load_folders(context, place)
            else:
                context.load_verify_locations(place)
        except (OSError, ValueError) as error:
            cause = (
                "it has no PEM certificate"
                if isinstance(error, ssl.SSLError)
                else getattr(error, "strerror", error)
            )
            message = f"Cannot use {place}, which {name} names: {cause}."
            raise ConfigError(
                message, hint=f"Set {name} to a PEM file of certificates, or unset it."
            ) from None
    return context


def _load_folders(context: "ssl.SSLContext", folders: str) -> None:
    """File by file: on Windows and macOS, truststore sees only certificates that are loaded."""
    files = (file for folder in folders.split(os.pathsep) for file in Path(folder).glob("*"))
    for file in {file.resolve() for file in files}:
        with contextlib.suppress(OSError):  # a folder may hold other files too
            context.load_verify_locations(file)


def certificate_variables() -> list[str]:
    return [name for name in _CERTIFICATE_VARIABLES if os.environ.get(name, "").strip()]


def connection_error(url: str, error: BaseException | None) -> ServiceError | None:
    """The error for a request that got no reply, if a certificate or the proxy is the cause."""
    host, cause = urlsplit(url).hostname, shorten(one_line(str(error)), 200)
    if "certificate" in cause.lower():
        hint = (
            "If your company has its own certificate authority, add it to the system's trust "
            "store, or set SSL_CERT_FILE to its PEM file."
        )
        return ServiceError(f"The certificate of {host} was refused: {cause}", hint=hint)
    if proxy := proxy_for(url):
        kind = type(error).__name__
        # The text of other errors may quote a key.
        reason = cause if "Connect" in kind or "Proxy" in kind else "it sent no usable reply"
        hint = f"Check {proxy.origin} and its password, or add {host} to NO_PROXY."
        return ServiceError(f"Cannot reach {host} through the proxy {proxy}: {reason}", hint=hint)
    if "[SSL" in cause:
        hint = "Check whether the address should start with http:// or https://."
        return ServiceError(f"No secure connection to {host} could be made: {cause}", hint=hint)
    return None
