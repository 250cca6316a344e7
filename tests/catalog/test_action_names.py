from typing import get_args

from coursebot.catalog import examples


def test_the_type_lists_exactly_the_actions_of_the_file():
    assert list(get_args(examples.ActionName)) == list(examples.actions())
