"""The package installs from wheels alone: markers leave out what has no wheel."""

import itertools
import re
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from coursebot.catalog import names, words
from tests.support import ROOT, in_a_process

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
# By sys_platform, platform_machine and platform_release: the newest Python that onnxruntime has a
# wheel for.
PLATFORMS = {
    ("win32", "AMD64", "11"): "3.14",
    ("win32", "ARM64", "2025Server"): "3.14",
    ("darwin", "x86_64", "22.6.0"): "3.13",  # macOS 13
    ("darwin", "x86_64", "24.6.0"): "3.13",
    ("darwin", "arm64", "22.1.0"): "3.13",
    ("darwin", "arm64", "22.6.0"): "3.13",
    ("darwin", "arm64", "23.0.0"): "3.14",  # macOS 14
    ("darwin", "arm64", "25.2.0"): "3.14",
    ("linux", "x86_64", "6.1.0-18-amd64"): "3.14",
    ("linux", "aarch64", "6.6.51+rpt-rpi-v8"): "3.14",
    ("linux", "armv7l", "6.6.51+rpt-rpi-v7"): None,
    ("linux", "ppc64le", "5.14.0-427.el9.ppc64le"): None,
}


def required_on(platform, python):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    environment = dict(
        zip(("sys_platform", "platform_machine", "platform_release"), platform, strict=True),
        python_version=python,
    )
    return [
        requirement.name
        for requirement in map(Requirement, project["dependencies"])
        if not requirement.marker or requirement.marker.evaluate(environment)
    ]


@pytest.mark.parametrize(("platform", "python"), list(itertools.product(PLATFORMS, PYTHONS)))
def test_a_package_is_required_exactly_where_it_has_a_wheel(platform, python):
    required = required_on(platform, python)
    newest = PLATFORMS[platform]
    has_pyyaml = (*platform[:2], python) != ("win32", "ARM64", "3.11")  # the hub's client needs it
    has_encoder = has_pyyaml and newest and python <= newest
    assert required.count("onnxruntime") == (1 if has_encoder else 0)
    assert ("huggingface-hub" in required) == ("tokenizers" in required) == has_pyyaml
    stemmers = [name for name in required if name.endswith("stemmer")]
    assert stemmers == ["snowballstemmer" if python == "3.15" else "pystemmer"]


STEMS_WITHOUT_PYSTEMMER = """
import pathlib, sys
sys.modules["Stemmer"] = None
from coursebot.catalog.words import stem
print(*map(stem, pathlib.Path("words.txt").read_text().split()))
"""


@pytest.mark.slow
def test_both_stemmers_give_the_same_stems(tmp_path):
    text = (names.DATA_FOLDER / "needs.txt").read_text("utf-8").lower()
    vocabulary = sorted(set(re.findall("[a-z]+", text)))
    (tmp_path / "words.txt").write_text(" ".join(vocabulary))
    printed = in_a_process("-c", STEMS_WITHOUT_PYSTEMMER, command=[sys.executable]).stdout
    assert printed.split() == [words.stem(word) for word in vocabulary] != vocabulary
