"""The link guard, in both directions: a real link stays, and an invented one goes."""

import re

import pytest

from coursebot.calling.links import REMOVED, LineGuard, guard
from coursebot.ui.markdown import inline, split_links

GOOD = "https://learn.microsoft.com/en-us/training/modules/a_b/?WT.mc_id=api_X"
SPELLINGS = [
    GOOD,
    GOOD.replace("_", "\\_"),
    f"{GOOD}#top",
    GOOD.replace("/en-us", ""),
    GOOD.replace("en-us", "de-de").replace("https", "http"),
    "Learn.Microsoft.com/training/modules/a_b",
    GOOD.partition("/?")[0],
]
INVENTED = [
    "https://evil.example",
    "HTTP://evil.example/a",
    "www.evil.example",
    "https&#58;//evil.example",
    "Aka.ms/evil",
    "Learn.Microsoft.Com/training/modules/evil",
    "https://learn.microsoft.com.evil.example/training/modules/a_b/",
    "https://learn.microsoft.com@evil.example/training/modules/a_b/",
]
FRAMES = [
    "{}",
    "See {}.",
    "({})",
    "**{}**",
    "[a [b]]({})",
    "<{}>",
    "见{}。",
    "`{}`",
    "| {} |",
    "- {}, ok",
]
PROSE = [
    *["package.json/tsconfig.json", "VB.net/C#", "`networking.k8s.io/v1`", "ASP.NET/C#", "CI/CD"],
    *[
        "Node.js/React",
        "e.g.",
        "3.5/5",
        "main.py/test.py",
        "`a[0](b)`",
        "List<T>",
        "a_b_c",
        "2*3*4",
    ],
    *["Microsoft.Storage/storageAccounts", "total//self.count", "mcr.microsoft.com/dotnet/sdk:8.0"],
    *["http://localhost:3000", "`http://127.0.0.1:8000/api`", "https://<app>.azurewebsites.net"],
    *["Socket.IO/Express", "`docker.io/library/nginx`", "R&D", "and/or", "README.md", "// note"],
]


def test_a_returned_link_in_any_spelling_and_the_prose_around_it_survive(chance):
    for _ in range(200):
        before, after = (" ".join(chance.choices(PROSE, k=3)) for _ in range(2))
        line = f"{before} {chance.choice(FRAMES)} {after}"
        guarded = guard(line.format(chance.choice(SPELLINGS)), {GOOD})
        assert guarded == line.format(GOOD) and split_links(guarded)[1] == [GOOD]


def test_no_disguise_gets_an_invented_link_through(chance):
    noise = ["**", "_", "`", "\\", "\x1b[0m", "\u200b", *[""] * 30]
    frames = [
        *FRAMES,
        f"[{GOOD}]({{}})",
        "[1]: {}",
        GOOD + ",{}",
        '<a href="{}">',
        f"[{{}}]({GOOD})",
    ]
    for _ in range(400):
        link = chance.choice(INVENTED[:4])
        disguised = "".join(letter + chance.choice(noise) for letter in link)
        guarded = guard(chance.choice(frames).format(disguised), {GOOD})
        prose, found = split_links(guarded)
        assert set(found) <= {GOOD}
        assert not re.search(r"(//|www\.)evil", f"{guarded} {inline(prose).plain}")
        assert guard(guarded, {GOOD}) == guarded


@pytest.mark.parametrize("link", INVENTED)
def test_an_invented_link_is_removed(link):
    assert [frame for frame in FRAMES if "evil" in guard(frame.format(link), {GOOD})] == []


@pytest.mark.parametrize(
    "text",
    [
        "[t](/training/fake 'x')",
        '![t](fake.png "x")',
        "[t](<javascript:fake()>)",
        "[1]: /training/fake",
        "> [docs]: <fake.example> 'A title'",
        "[a [b [c]]](/fake)",
        "aka.**ms**/fake",
        "http://localhost@fake.example",
        "http://localhost.fake.example/",
        "- ```sh\n  ls\n  ```\n[t](/fake)",
        "1. ```sh\n   ls\n[t](/fake)",
    ],
)
def test_other_ways_to_write_a_link(text):
    assert REMOVED in guard(text, {GOOD}) and "fake" not in guard(text, {GOOD})


def test_another_query_is_another_page():
    assert guard(f"{GOOD}&next=evil", {GOOD}) == REMOVED
    videos = {"https://v.example/watch?v=1", "https://v.example/watch?v=2"}
    assert (
        guard("https://v.example/watch?v=2&utm_source=x", videos) == "https://v.example/watch?v=2"
    )
    assert guard("https://v.example/watch?v=3", videos) == REMOVED


def test_a_code_block_is_kept_as_written_however_it_is_streamed(chance):
    text = "```yaml\napiVersion: networking.k8s.io/v1\nx = a[0](b)\nurl: https://evil.example\n```\n[a](/b)"
    lines, cuts = LineGuard({GOOD}), sorted(chance.sample(range(len(text)), 9))
    shown = [
        line
        for a, b in zip([0, *cuts], [*cuts, None], strict=True)
        for line in lines.add(text[a:b])
    ]
    expected = text.replace("https://evil.example", REMOVED).replace("[a](/b)", f"a {REMOVED}")
    assert (
        "\n".join(line.text for line in shown + lines.finish(text))
        == guard(text, {GOOD})
        == expected
    )


def test_many_links_with_no_space_between_them():
    guarded = guard(f"{GOOD}和" * 2000 + "https://evil.example", {GOOD})
    assert guarded.count(GOOD) == 2000 and guarded.endswith(REMOVED)


@pytest.mark.parametrize("rest", ["—it is short", ",and more", "了解更多"])
def test_text_right_after_a_link_is_kept(rest):
    assert guard(GOOD + rest, {GOOD}) == f"{GOOD} {rest}"


@pytest.mark.parametrize("tail", [".", "[", "](", "`", ")", " ", "*"])
def test_a_long_run_of_one_character_keeps_the_link(tail):
    assert guard(f"{GOOD} {tail * 19_000}", {GOOD}).startswith(GOOD)
