"""Fixtures for the tests of plan edits."""

from datetime import UTC, datetime

import pytest
import time_machine

from tests import madeup


@pytest.fixture
def monday(learn):
    learn.guides["AZ-700"] = madeup.guide()
    with time_machine.travel(datetime(2027, 1, 4, 12, tzinfo=UTC)):
        yield


@pytest.fixture
def do(run):
    def succeed(*args):
        outcome = run(*args)
        assert outcome.code == 0, outcome.err
        return outcome

    return succeed
