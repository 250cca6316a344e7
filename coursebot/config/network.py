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
    """A proxy's address, and the setting that it came from."""

    url: str = field(repr=False)
    origin: str  # the variable that names it

    def __str__(self) -> str:
        """Describe the proxy without its user name and password."""
        url = urlsplit(self.url)
        host_and_port = url.netloc.rpartition("@")[2]
        return f"{url.scheme}://{host_and_port} ({self.origin})"


def make_transport(library: ModuleType, url: str) -> Any:
    """Return a transport for `url`. `library` is httpx, or httpx2 for the openai SDK."""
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
    """Close the socket if a SOCKS proxy does not greet in time. httpx would wait for ever."""
    import socket

    timers: list[threading.Timer] = []

    def close(connection: socket.socket) -> None:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def follow(event: str, details: dict[str, Any]) -> None:
        if event.endswith("setup_socks5_connection.started"):
            connection = details["stream"].get_extra_info("socket")
            seconds = request.extensions["timeout"]["connect"]
            timer = threading.Timer(seconds, close, [connection])
            timers.append(timer)
            timer.start()
        elif timers:
            timers.pop().cancel()

    request.extensions["trace"] = follow


def proxy_for(url: str) -> Proxy | None:
    """Return the proxy for requests to `url`, or None if they go there directly."""
    target = urlsplit(url)
    host = target.hostname or ""
    if is_loopback(host):  # A proxy would get the key in clear text.
        return None
    proxies = {kind: value.strip() for kind, value in _proxies_for(host).items() if value.strip()}
    kind = target.scheme if target.scheme in proxies else "all"
    if kind not in proxies or _is_exempt(host, target.port, proxies.get("no", "")):
        return None
    return _parse_proxy(proxies[kind].strip("\"'"), _proxy_origin(kind))


def _proxy_origin(kind: str) -> str:
    """Return the name of the setting behind a proxy. A name in lower case has priority."""
    variables = [name for name in os.environ if name.lower() == f"{kind}_proxy"]
    return max(variables, default="the system's proxy setting")


def _parse_proxy(address: str, origin: str) -> Proxy:
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        scheme = "socks5" if parts.scheme == "socks" else parts.scheme
        has_valid_host = re.fullmatch(r"[\w.:%-]+", parts.hostname or "") and parts.port != 0
        # A password with a "/", "?" or "#" in it pushes the "@" out of the host part.
        has_misplaced_at_sign = "@" in parts.path + parts.query + parts.fragment
        if scheme in _PROXY_SCHEMES and has_valid_host and not has_misplaced_at_sign:
            return Proxy(f"{scheme}://{parts.netloc}", origin)
    except ValueError:
        pass
    raise _bad_proxy(origin)


def _proxies_for(host: str) -> dict[str, str]:
    """Return the proxies that the variables name, or else those of Windows or macOS.

    The system's proxies are left out if its bypass list has the host.
    """
    from urllib import request

    proxies = request.getproxies()
    if any(kind != "no" for kind in request.getproxies_environment()):
        return proxies

    # With only NO_PROXY set, urllib would not look at the system's settings.
    systems = [name for name in _SYSTEM_SETTINGS if hasattr(request, f"getproxies_{name}")]
    if systems and proxies.keys() == {"no"}:
        is_bypassed = getattr(request, f"proxy_bypass_{systems[0]}", request.proxy_bypass)
        if is_bypassed(host):
            return {}
        system_proxies: dict[str, str] = getattr(request, f"getproxies_{systems[0]}")()
        return system_proxies | proxies
    return {} if request.proxy_bypass(host) else proxies


def _bad_proxy(origin: str) -> ConfigError:
    """Return the error for an unusable proxy. It omits the value, which may hold a password."""
    hint = (
        "Write it as http://host:port or socks5://host:port, with any special character in a "
        "password %-encoded, or unset it."
    )
    return ConfigError(f"{origin} is not a proxy address that coursebot can use.", hint=hint)


def _is_exempt(host: str, port: int | None, no_proxy: str) -> bool:
    """Tell whether NO_PROXY lists the host, by name, name:port, address or network."""
    port_suffix = f":{port or 443}"
    for entry in re.findall(r"[^,;\s]+", no_proxy.lower()):
        name = re.sub(r"^\w+://|/$", "", entry).removesuffix(port_suffix)
        name = name.strip("\"'[]").lstrip("*.")
        if entry == "*" or (name and f".{host}".endswith(f".{name}")):
            return True
        with contextlib.suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(name, strict=False):
                return True
    return False


def trust_store(*, with_variables: bool = True) -> "ssl.SSLContext":
    """Return a TLS context with the system's certificates, and those that variables name."""
    import ssl

    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    names = certificate_variables() if with_variables else []
    if not names:
        return context

    # OpenSSL skips its default certificates if its variables are set.
    defaults = ssl.get_default_verify_paths()
    if Path(defaults.openssl_cafile).is_file():
        context.load_verify_locations(defaults.openssl_cafile)
    context.load_verify_locations(capath=defaults.openssl_capath)
    for name in names:
        _load_variable(context, name)
    return context


def _load_variable(context: "ssl.SSLContext", name: str) -> None:
    """Load the certificates from the file or the folders that an environment variable names."""
    import ssl

    location = os.environ[name]
    try:
        if name == "SSL_CERT_DIR" or Path(location).is_dir():
            _load_folders(context, location)
        else:
            context.load_verify_locations(location)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        if isinstance(error, ssl.SSLError):
            cause = "it has no PEM certificate"
        message = f"Cannot use {location}, which {name} names: {cause}."
        hint = f"Set {name} to a PEM file of certificates, or unset it."
        raise ConfigError(message, hint=hint) from None


def _load_folders(context: "ssl.SSLContext", folders: str) -> None:
    """Load each file singly. On Windows and macOS, truststore sees only loaded certificates."""
    files: set[Path] = set()
    for folder in folders.split(os.pathsep):
        files.update(file.resolve() for file in Path(folder).glob("*"))
    for file in files:
        with contextlib.suppress(OSError):  # A folder may hold other files too.
            context.load_verify_locations(file)


def certificate_variables() -> list[str]:
    """Return the names of the certificate variables that are set."""
    return [name for name in _CERTIFICATE_VARIABLES if os.environ.get(name, "").strip()]


def connection_error(url: str, error: BaseException | None) -> ServiceError | None:
    """Return the error for a failed request if TLS or the proxy is the cause, or else None."""
    host = urlsplit(url).hostname
    cause = shorten(one_line(str(error)), 200)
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
