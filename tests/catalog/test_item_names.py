"""Every command finds an item by its name in the same way."""

import json

import pytest

from tests import madeup

NAMES = [
    "Package Kubernetes apps with Helm - Training | Microsoft Learn",
    "Package Kubernetes apps with Helm | Microsoft Learn",
    "package kubernetes APPS with helm.",
    "“Package Kubernetes apps with Helm”",
    "AZ-104: Package Kubernetes apps with Helm",
    "[Helm](https://learn.microsoft.com/de-de/training/modules/helm/)",
]


@pytest.fixture(params=["", "AZ-104: "])
def prefix(request, learn):
    """The title in the catalog may start with an exam's code."""
    learn.catalogs["en-us"] = catalog = madeup.catalog()
    helm = next(module for module in catalog["modules"] if module["uid"] == "demo.helm")
    helm["title"] = request.param + helm["title"]


@pytest.mark.parametrize("name", NAMES)
def test_info_plan_and_done_find_the_same_item(prefix, run, home, name):
    assert run("info", "--json", name).json["uid"] == "demo.helm"
    weeks = run("plan", "--json", name).json["weeks"]
    assert [item["uid"] for week in weeks for item in week["items"]] == ["demo.helm"]
    assert run("done", name).code == 0
    assert json.loads((home / "profile.json").read_bytes())["completed"] == ["demo.helm"]


def test_a_part_of_a_title_is_no_name(run):
    assert run("done", "Package Kubernetes apps").code != 0


def test_any_text_may_be_looked_up(run, chance):
    for _ in range(10):
        text = "".join(chance.choices("ab |-:[]()'\"%_\udcff\u202eAZ104", k=12))
        assert run("info", "--", f"x{text}").code != 0
