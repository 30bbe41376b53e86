"""The configuration in hub/, unchanged, with real accounts and passwords."""

import pytest

from bpe_course.data.prepare import TEXT

from . import machine


@pytest.mark.sweep
def test_a_class_of_twenty(lesson_text):
    if lacking := machine.what_is_lacking():
        pytest.skip(f"needs {lacking}")
    assert machine.run("two_meetings", 20, downloads=[TEXT], timeout=1800) == 0
