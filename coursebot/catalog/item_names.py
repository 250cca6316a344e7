"""The names by which an item can be found: its uid, its page, and its title in several forms.

Every command, tool and import compares names through these keys.
"""

import re
import unicodedata
from collections.abc import Iterator

from coursebot.catalog import exam_code
from coursebot.catalog.records import page_key
from coursebot.common.addresses import addresses_in

WORD = re.compile(r"[^\W_]+(?:#|\+\+)?")
_CODE_BEFORE_A_TITLE = re.compile(rf"^{exam_code.IN_A_TITLE}\b\W*")
# In typed text, a code with no colon after it may be a subject: "AZ-104 virtual networks".
_CODE_AND_COLON = re.compile(rf"^(?:(?i:course|exam) )?{exam_code.IN_A_TITLE} ?: ?")
_SITE_NAME = re.compile(r"(?i) ?\| ?Microsoft (?:Learn|Docs)\b.*")  # a browser may add its own
_LAST_PART = re.compile(r"^(.*) [-–—] .*")  # in a browser's title, it names the part of the site
_QUOTES = " <>\"'“”‘’"


def title_key(title: str) -> str:
    """Return a title's words, without letter case and punctuation."""
    return " ".join(WORD.findall(unicodedata.normalize("NFKC", title).casefold()))


def exact_keys(uid: str, url: str, *titles: str) -> set[str]:
    """Return the keys that name an item as the catalog does."""
    return {uid.lower(), page_key(url), *map(title_key, titles)} - {""}


def short_keys(*titles: str) -> set[str]:
    """Return the keys of the titles that start with an exam's code, without that code."""
    with_code = [title for title in titles if _CODE_BEFORE_A_TITLE.match(title)]
    keys = [title_key(_CODE_BEFORE_A_TITLE.sub("", title)) for title in with_code]
    return {key for key in keys if len(key.split()) > 1}  # one word is a topic


def keys_to_try(reference: str) -> Iterator[str]:
    """Yield the keys that a typed or pasted reference may stand for, the surest first."""
    text = " ".join(reference.split()).strip(_QUOTES)
    yield text.lower()
    addresses = addresses_in(text) if text.startswith("[") else []  # a Markdown link
    address = addresses[0] if len(addresses) == 1 else text.rstrip(".,)")
    yield page_key(address)
    titles = [text]
    if _SITE_NAME.search(text):
        page_title = _SITE_NAME.sub("", text)
        titles += [page_title, _LAST_PART.sub(r"\1", page_title)]
    for title in titles:
        yield title_key(title)
    for title in titles:
        yield title_key(_CODE_AND_COLON.sub("", title))
