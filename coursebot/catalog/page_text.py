"""Reading Learn's Markdown pages: an exam's study guide, and a module's page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import urljoin

from coursebot.catalog.items import Url
from coursebot.catalog.records import LEARN, exam_codes
from coursebot.common.text import one_line, shorten

MOST_GROUPS = 80
MOST_BULLETS = 30
MOST_UNITS = 60
LONGEST_TEXT = 300  # characters
LONGEST_AUDIENCE = 1500
_LONGEST_BLOCK = 3000
FRONT_MATTER = re.compile(r"\A\s*---\r?\n.*?\n---[ \t]*\r?\n", re.DOTALL)
_WEIGHT = re.compile(r"\( ?(\d{1,3}) ?%? ?(?:(?:[-\u2010-\u2015\u2212]|to) ?(\d{1,3}))? ?% ?\)\W*$")
_DATE = r"([A-Z][a-z]+ (?:\d\d?,? )?\d{4})"
_LAST_DAY = r"exam (?:(?:will (?:be )?retired?|was retired|retired) on|through)"
_WEIGHT_SLACK = 10  # a slip in one heading can make the weights miss 100
_TRAINING_PAGE = re.compile(
    rf"(?i){re.escape(LEARN)}(?:/[a-z]{{2}}-[a-z]{{2}})?/training/([\w/.-]+?)/?(?:[?#]\S*)?"
)
_MICROSOFT_LINK = r"https://(?:learn|aiskillsnavigator)\.microsoft\.com/[\w/?=&%.~+:-]{1,500}"


class UnexpectedPage(Exception):
    """The site has sent another page. The message finishes the sentence "The page ..."."""


@dataclass
class SkillGroup:
    name: str
    skills: list[str] = field(default_factory=list)


@dataclass
class SkillArea:
    name: str
    weight: tuple[int, int]  # the lowest and the highest percentage of the exam
    groups: list[SkillGroup] = field(default_factory=list)


@dataclass
class Skills:
    """One version of what an exam measures."""

    as_of: date | None = None
    until: date | None = None  # only an older version has this
    audience: str = ""
    areas: list[SkillArea] = field(default_factory=list)


@dataclass
class Guide:
    title: str
    versions: list[Skills]
    retires: date | None
    successor: str | None
    practice_url: str | None
    certification_url: str | None

    @property
    def skills(self) -> Skills:
        """Return the version that applies today."""
        today = date.today()
        older = [version for version in self.versions if version.until and today < version.until]
        return (older or sorted(self.versions, key=lambda version: bool(version.until)))[0]


@dataclass
class Unit:
    """One lesson of a module, as the module's page lists it."""

    number: int
    title: str
    url: Url


@dataclass
class ModulePage:
    objectives: list[str]
    prerequisites: list[str] | None  # None if the page does not say
    units: list[Unit]


class _Block(NamedTuple):
    kind: str  # h1 to h6, "bullet" or "text"
    text: str
    links: list[tuple[str, str]]  # each address, with the text of its block

    @property
    def is_heading(self) -> bool:
        return self.kind.startswith("h")


def read_guide(markdown: str, code: str) -> Guide:
    """Return the study guide of an exam. Raise UnexpectedPage if it is another page."""
    blocks = list(_blocks(markdown))
    title = next((block.text for block in blocks if block.kind == "h1"), "")
    if exam_codes(title)[:1] != [code]:
        raise UnexpectedPage(f"is not the study guide of {code}")
    versions = list(filter(_can_total_100, _versions(blocks)))
    if not versions or any(sum(len(a.groups) for a in v.areas) > MOST_GROUPS for v in versions):
        raise UnexpectedPage("has no list of skills whose weights can total 100")
    start = next((at for at, block in enumerate(blocks) if _starts_skills(block)), len(blocks))
    notices = " ".join(block.text for block in blocks[:start])
    successor = re.search(rf"{code} is transitioning to (?:[Ee]xam )?([A-Z]{{2}}-\d{{3}})", notices)
    links = [link for block in blocks for link in block.links]
    return Guide(
        title=shorten(re.sub(rf"^.*?{code}\W*|\|.*", "", title).strip(), LONGEST_TEXT),
        versions=versions,
        retires=_date_after(_LAST_DAY, notices),
        successor=successor[1] if successor else None,
        practice_url=_first_link(links, "practice assessment"),
        certification_url=_first_link(links, "earn the certification"),
    )


def read_module_page(markdown: str, address: str) -> ModulePage:
    """Return what the module at `address` teaches and needs, and its units."""
    sections: dict[str, list[_Block]] = {}
    unit_titles: dict[str, str] = {}  # by address, in the page's order
    heading = ""
    for block in _blocks(markdown):
        if block.is_heading:
            heading = block.text.lower().rstrip(":")
            sections.setdefault(heading, [])
        elif url := _unit_linked_by(block, address):
            unit_titles.pop(url, None)  # only the list at the page's end has the right order
            unit_titles[url] = shorten(block.text, LONGEST_TEXT)
        else:
            sections.setdefault(heading, []).append(block)
    if not (unit_titles or sections.keys() & {"learning objectives", "prerequisites"}):
        raise UnexpectedPage("has no learning objectives")
    prerequisites = _first_list(sections.get("prerequisites", []))
    needed = [text for text in prerequisites if text.strip(".") != "None"]
    listed = list(unit_titles.items())[:MOST_UNITS]
    return ModulePage(
        objectives=_first_list(sections.get("learning objectives", [])),
        prerequisites=needed if prerequisites else None,
        units=[Unit(number, title, url) for number, (url, title) in enumerate(listed, 1)],
    )


def training_path(url: str) -> str | None:
    """Return a training page's path, such as "modules/queues/2-send". Other links have none."""
    match = _TRAINING_PAGE.fullmatch(url)
    return match[1].lower() if match else None


def _unit_linked_by(block: _Block, module_address: str) -> str | None:
    """Return the unit's address, if the block is a bullet with one link into this module."""
    if block.kind != "bullet" or len(block.links) != 1:
        return None
    try:
        url = urljoin(module_address, block.links[0][0])
    except ValueError:
        return None
    module, _, slug = (training_path(url) or "").rpartition("/")
    is_a_unit = module == training_path(module_address) and re.fullmatch(r"\w[\w.-]*", slug)
    return url if is_a_unit else None


def _first_list(blocks: list[_Block]) -> list[str]:
    """Return the texts of a section's first list, or else its first paragraph."""
    if blocks and blocks[0].kind == "text":
        has_list = len(blocks) > 1 and blocks[1].kind == "bullet"
        blocks = blocks[1:] if has_list else blocks[:1]
    found = []
    for block in blocks[:MOST_BULLETS]:
        if block.kind != blocks[0].kind:
            break
        found.append(shorten(block.text, LONGEST_TEXT))
    return found


def _versions(blocks: list[_Block]) -> list[Skills]:
    """Return each version of the skills. Headings are known by their words, since levels vary."""
    versions: list[Skills] = []
    version = None
    in_audience = False
    for block in blocks:
        name = shorten(block.text, LONGEST_TEXT)
        weight = _WEIGHT.search(block.text)
        if _starts_skills(block):
            version = Skills(_date_after("as of", name), _date_after("prior to", name))
            in_audience = False
            versions.append(version)
        elif version and block.is_heading:
            in_audience = name.lower().startswith("audience")
            version.as_of = version.as_of or _date_after("at a glance as of", name)
            if weight:
                low = int(weight[1])
                high = int(weight[2] or weight[1])
                version.areas.append(SkillArea(name[: weight.start()].strip(), (low, high)))
            elif re.match("(?i)study resources|change log", name):
                version = None
            elif version.areas and name.lower() != "note":
                version.areas[-1].groups.append(SkillGroup(name))
        elif version and in_audience:
            line = f"- {block.text}" if block.kind == "bullet" else block.text
            version.audience = shorten(f"{version.audience}\n{line}".strip(), LONGEST_AUDIENCE)
        elif version and version.areas and block.kind == "bullet":
            area = version.areas[-1]
            area.groups = area.groups or [SkillGroup(area.name)]
            area.groups[-1].skills = [*area.groups[-1].skills, name][:MOST_BULLETS]
    for area in (area for version in versions for area in version.areas):
        area.groups = [group for group in area.groups if group.skills]  # not the stray headings
    return versions


def _can_total_100(version: Skills) -> bool:
    weights = [area.weight for area in version.areas]
    lowest = sum(low for low, _ in weights)
    highest = sum(high for _, high in weights)
    return lowest - _WEIGHT_SLACK <= 100 <= highest + _WEIGHT_SLACK


def _starts_skills(block: _Block) -> bool:
    return block.is_heading and bool(re.match("(?i)skills measured|domains$", block.text))


def _date_after(words: str, text: str) -> date | None:
    from dateutil.parser import parse

    match = re.search(rf"(?i:{words}) {_DATE}", text)
    try:
        return parse(match[1], default=datetime(2000, 1, 1)).date() if match else None
    except ValueError:
        return None


def _first_link(links: list[tuple[str, str]], words: str) -> str | None:
    """Return the first link beside these words. Only links to Microsoft's sites are trusted."""
    named = (address for address, text in links if re.search(words, text, re.IGNORECASE))
    whole = (LEARN + address if re.match(r"/\w", address) else address for address in named)
    return next((url for url in whole if re.fullmatch(_MICROSOFT_LINK, url)), None)


def _blocks(markdown: str) -> Iterator[_Block]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(FRONT_MATTER.sub("", markdown))
    open_items = 0
    for before, token in pairwise(tokens):
        open_items += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        parts = token.children or []
        text = one_line("".join(" " if "break" in part.type else part.content for part in parts))
        text = text[:_LONGEST_BLOCK]  # on a longer one, some of our patterns would take minutes
        links = [(str(part.attrs["href"]), text) for part in parts if part.type == "link_open"]
        if not text:
            continue
        if before.type == "heading_open":
            yield _Block(before.tag, text, links)
        else:
            yield _Block("bullet" if open_items else "text", text, links)
