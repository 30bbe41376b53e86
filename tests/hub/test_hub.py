"""The configuration in hub/, unchanged, with real accounts and passwords."""

import pytest

from bpe_course.data.prepare import SANDBOX, TEXT

from . import machine

pytestmark = pytest.mark.sweep


@pytest.fixture(autouse=True)
def _needs_a_throwaway_machine():
    if lacking := machine.what_is_lacking():
        pytest.skip(f"needs {lacking}")


def test_a_class_of_twenty(lesson_text, sandbox_runtime):
    assert machine.run("two_meetings", 20, downloads=[TEXT, SANDBOX], timeout=1800) == 0


def test_an_updated_hub_with_long_names_and_a_learner_who_fills_her_memory(lesson_text):
    assert machine.run("mishaps", downloads=[TEXT], timeout=900) == 0
