"""A learner's function, made from its source."""

import linecache
import re
from collections import Counter

import bpe_core as bpe
from bpe_core import plain
from bpe_course.answers.judging import try_cases
from bpe_course.exercises.catalogue import catalogue
from bpe_course.exercises.trial import Failure, ordered_cases
from bpe_course.topics.beyond import wordpiece


def cell(source, **names):
    """The last function that `source` defines, as if it had been typed into a notebook."""
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names |= {"__name__": "__main__", "bpe": bpe, "plain": plain, "rival": wordpiece, "Counter": Counter}
    exec(compile(source, file, "exec"), names)
    return names[re.findall(r"(?m)^def (\w+)", source)[-1]]


def name_of(source):
    return re.match(r"def (\w+)", source)[1]


def diagnosis_of(source, **names):
    """What `check` would find, without the time that starting a second Python takes. None for a pass."""
    function, exercise = cell(source, **names), catalogue()[name_of(source)]
    *_, last = filter(lambda step: step is not None, try_cases(exercise, function, ordered_cases(exercise)))
    return f"{last.diagnosis} {last.error}" if isinstance(last, Failure) else None
