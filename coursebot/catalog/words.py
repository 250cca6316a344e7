"""Text as search words. The index and every query go through the same functions."""

import re
import unicodedata
from functools import lru_cache

from coursebot.catalog import exam_code

Phrase = tuple[str, ...]

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[{_CJK}]+|[^\W_{_CJK}]+"  # slow to compile, so it is used only where it is needed
# Punctuation alone tells some names apart, such as C and C#, so they are rewritten as words.
# Each entry has a text that is quick to look for, a pattern, and the pattern's replacement.
_SYMBOLS = (
    ("#", r"(?<![a-z0-9])([cfq])#", r"\1sharp "),
    ("++", r"(?<![a-z0-9])c\+\+", "cpp "),
    (".net", r"\basp\.net\b", "aspnet"),
    (".net", r"\.net(?![a-z])", " dotnet "),
    (".js", r"\b(node|next|nest|nuxt)\.js\b", r"\1js"),
    (".js", r"(?<=[a-z])\.js\b", ""),
    ("-", exam_code.IN_SEARCH_WORDS, r"\1\2"),
)
# Stemming would turn these into other words: "team", "window", "certificate", "prepare".
_UNSTEMMED = frozenset(
    {"teams", "windows", "dynamics", "aks", "ads", "certification", "certifications", "prepared"}
)

try:
    import Stemmer

    _snowball_stem = Stemmer.Stemmer("english", 0).stemWord
except ImportError:  # PyStemmer has no wheel for the newest Python
    import snowballstemmer

    def _snowball_stem(word: str) -> str:
        """Stem in pure Python. Such a stemmer keeps state, so threads cannot share one."""
        return str(snowballstemmer.stemmer("english").stemWord(word))


def split(text: str) -> list[str]:
    """Split text into lower-case words without accents.

    A run of Chinese, Japanese or Korean characters is one word.
    """
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        text = re.sub("[\u2010-\u2015]", "-", unicodedata.normalize("NFC", text))
    text = text.casefold()
    for mark, pattern, replacement in _SYMBOLS:
        if mark in text:
            text = re.sub(pattern, replacement, text)
    return re.findall("[a-z0-9]+" if text.isascii() else _WORD, text)


def is_cjk(word: str) -> bool:
    """Tell whether the word starts with a Chinese, Japanese or Korean character."""
    return not word.isascii() and bool(re.match(f"[{_CJK}]", word))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return word if word in _UNSTEMMED else str(_snowball_stem(word))


def singular(word: str) -> str:
    """Remove a plural ending. The result is good for comparing, but not always a real word."""
    return re.sub("ies$", "y", word).removesuffix("s")


def pairs(run: str) -> list[str]:
    """Return the overlapping pairs of characters, and then the last character alone.

    Text that has no spaces between its words is indexed in this form.
    """
    return [run[at : at + 2] for at in range(len(run))]


@lru_cache(maxsize=5000)  # titles and product names come up again and again
def stems(text: str) -> Phrase:
    """Return the stems of the text's words. A CJK word gives its pairs of characters."""
    if text.isascii():
        return tuple(map(stem, split(text)))
    found = []
    for word in split(text):
        if is_cjk(word):
            found.extend(pairs(word))
        else:
            found.append(stem(word))
    return tuple(found)


# Words that say nothing of a subject.
FILLER = frozenset(
    stems("""a about all an and any are as at be best by can course do does for from good help how i
    in into is it its learn me microsoft module ms my need of on or our part path s some teach that
    the their this to training tutorial use using via vs want we what when which why with without
    you your exam certification certifications cert certified prep preparation prepare study
    pass""")
)
TEACHING = frozenset(stems("teacher educator classroom school education pupil"))
CERTIFICATION_GRADES = ("certified", "associate", "expert", "specialty")
CREDENTIAL = frozenset(stems("certification certifications cert certified credential"))
# The words in a query that ask for a first step.
INTRODUCTORY = frozenset(
    stems("""introduction intro introduce introductory fundamentals foundations basics beginner
    overview get started first steps take essentials 101 what""")
)
# Words that nearly any title could hold: they hardly narrow a subject.
GENERAL = frozenset(
    stems("""describe explore understand discover examine work concepts core build create make write
    set up configure implement manage run add""")
)
PLAIN = FILLER | INTRODUCTORY | GENERAL
