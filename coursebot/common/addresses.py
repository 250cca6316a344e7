"""Facts about web addresses that several parts need."""

import ipaddress
import re

# Learn adds such a query to its links. It does not change the page.
TRACKING = re.compile(r"[?&](?:wt\.mc_id|utm_\w+)=[\w.%-]*", re.IGNORECASE)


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
