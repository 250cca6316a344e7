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
_HOST = r"(?i)https?://(?:\[([\w:]+)\]|([\w.]+))(?::[\w${}]*)?(?:[/?#]|$)"


def is_address_or_uid(text: str) -> bool:
    """True for a URL, with or without https://, and for a uid such as learn.azure.intro."""
    return bool(re.fullmatch(r"[^\s.]+\.[^\s./]+[./]\S+", text))


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") == "localhost"
    # Servers print 0.0.0.0 as their address, and a request to it stays on this machine.
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback or address.is_unspecified


def replace_markdown_links(line: str, new_text: Callable[[str, str], str]) -> str:
    """Replace each [label](address) that is not in a code span by `new_text(label, address)`."""

    def replace(match: re.Match[str]) -> str:
        if match["ticks"]:
            return match[0]
        return new_text(match["label"] or "", match["address"].strip("<>"))

    return re.sub(_INLINE, replace, line) if "](" in line else line


def replace_definition(line: str, new_text: Callable[[str], str]) -> str:
    return re.sub(_DEFINITION, lambda m: m["start"] + new_text(m["address"].strip("<>")), line)


def replace_addresses(text: str, new_text: Callable[[str], str]) -> str:
    """Replace each address that is written out, unless it is on this machine."""

    def replace(match: re.Match[str]) -> str:
        address = match[0].rstrip(".,;:!?*_~')")
        if address.count("(") > address.count(")") and match[0].startswith(")", len(address)):
            address += ")"
        host = re.match(_HOST, address)
        if host and is_loopback((host[1] or host[2]).lower()) and address.count("://") == 1:
            return match[0]
        return new_text(address) + match[0][len(address) :]

    return re.sub(_BARE, replace, text)


def addresses_in(text: str) -> list[str]:
    found: list[str] = []

    def collect(address: str) -> str:
        found.append(address)
        return address

    replace_addresses(text, collect)
    return list(dict.fromkeys(found))
