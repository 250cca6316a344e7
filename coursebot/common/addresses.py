"""Web addresses: facts about them, and finding those that a reader can click."""

import ipaddress
import re
from collections.abc import Callable

# Learn adds such a query to its links. It does not change the page.
TRACKING = re.compile(r"[?&](?:wt\.mc_id|utm_\w+)=[\w.%-]*", re.IGNORECASE)
_CODE_SPAN = r"(?<![`\\])(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
_TITLE = r"""(?:\s++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?\s*+"""
_INLINE = (
    rf"{_CODE_SPAN}|(?:!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\]){{0,500}}+))?\]\(\s*+"
    rf"(?P<address><[^<>]*+>|(?:[^\s()]|\([^\s()]*+\)){{1,2000}}+){_TITLE}\)"
)
# The address of a reference link has a line of its own: "[label]: address".
_DEFINITION = (
    rf"^(?P<start>[\s>*+-]*+\[[^\[\]]++\]:\s*+)(?P<address>(?=\S*?(?:/|\w\.\w))\S++){_TITLE}$"
)
_BARE = (
    r"(?i)(?:https?://(?=[\w%\[])(?:\[[\w:]+\])?|(?<![a-z0-9])www\.(?=\w)"
    r"|(?<![a-z0-9.-])(?:(?:learn|docs)\.microsoft\.com|aka\.ms)/(?=\w))"
    # An address ends at a space, a bracket, a quote or CJK punctuation.
    r"[^\s<>\"`\[\]|\u3000-\u303f\uff00-\uffef“”]*"
)
_HOST = r"(?i)https?://(?:\[(?P<ipv6>[\w:]+)\]|(?P<name>[\w.]+))(?::[\w${}]*)?(?:[/?#]|$)"


def is_address_or_uid(text: str) -> bool:
    """Tell whether the text is a URL, with or without https://, or a uid like learn.azure.intro."""
    return bool(re.fullmatch(r"[^\s.]+\.[^\s./]+[./]\S+", text))


def is_loopback(host: str) -> bool:
    """Tell whether the host is this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") == "localhost"
    # Servers print 0.0.0.0 as their address, and a request to it stays on this machine.
    if address.is_unspecified:
        return True
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback


def replace_markdown_links(line: str, new_text: Callable[[str, str], str]) -> str:
    """Replace each [label](address) that is not in a code span by `new_text(label, address)`."""

    def replace(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        return new_text(match["label"] or "", match["address"].strip("<>"))

    return re.sub(_INLINE, replace, line) if "](" in line else line


def replace_definition(line: str, new_text: Callable[[str], str]) -> str:
    """Replace the address in a "[label]: address" line by `new_text(address)`."""

    def replace(match: re.Match[str]) -> str:
        return match["start"] + new_text(match["address"].strip("<>"))

    return re.sub(_DEFINITION, replace, line)


def replace_addresses(text: str, new_text: Callable[[str], str]) -> str:
    """Replace each address that is written out, unless it is on this machine."""

    def replace(match: re.Match[str]) -> str:
        address = _without_final_punctuation(match[0])
        if _is_on_this_machine(address):
            return match[0]
        punctuation = match[0].removeprefix(address)
        return new_text(address) + punctuation

    return re.sub(_BARE, replace, text)


def _without_final_punctuation(text: str) -> str:
    """Remove the punctuation after an address. A bracket that the address opened stays closed."""
    address = text.rstrip(".,;:!?*_~')")
    has_open_bracket = address.count("(") > address.count(")")
    if has_open_bracket and text.startswith(address + ")"):
        return address + ")"
    return address


def _is_on_this_machine(address: str) -> bool:
    """Tell whether the address names this machine, and has no second address inside it."""
    match = re.match(_HOST, address)
    if not match:
        return False
    host = match["ipv6"] or match["name"]
    return is_loopback(host.lower()) and address.count("://") == 1


def addresses_in(text: str) -> list[str]:
    """Return each address in the text once, except those on this machine."""
    found: list[str] = []

    def collect(address: str) -> str:
        found.append(address)
        return address

    replace_addresses(text, collect)
    return list(dict.fromkeys(found))
