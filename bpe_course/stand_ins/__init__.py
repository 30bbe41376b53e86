"""Stand-ins for the two compiled libraries that Pyodide lacks. The browser edition and marking both use them."""

import re
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from regex import error, finditer

_CATEGORIES = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P S Z C White_Space"
MOST_CLASSES = 100  # that one piece of code may name


def regex_classes(code: str) -> dict[str, str]:
    """List the members of Unicode's main classes, and of each class that `code` names as \\p{...}."""
    named = list(dict.fromkeys(re.findall(r"\\[pP]\{+([\w=]{1,50})\}", code)))[:MOST_CLASSES]
    return {name: members for name in sorted({*_CATEGORIES.split(), *named}) if (members := _members(name))}


def classes_by_any_name() -> dict[str, str]:
    """List the members of every script and category, under its name in capitals, as the stand-in looks it up.

    A browser cannot know which of them a learner will type.
    """
    # `regex` has no public list of them.
    properties = import_module("regex._regex").get_properties()
    names = [*properties["SCRIPT"][1], *properties["GC"][1]]
    return {name: members for name in names if (members := _members(name))}


@cache
def _members(name: str) -> str:
    """Give what goes between square brackets to match \\p{name}, or nothing if there is no such class."""
    try:
        runs = finditer(rf"\p{{{name}}}+", _every_character())
    except error:
        return ""
    return "".join(f"{re.escape(run[0][0])}-{re.escape(run[0][-1])}" for run in runs)


@cache
def _every_character() -> str:
    return "".join(map(chr, range(sys.maxunicode + 1)))


@cache
def regex_for(code: str) -> ModuleType:
    """Give the stand-in for `regex`, as marking would give it to `code`."""
    stand_in = import_module(f"{__name__}.regex")
    own_code = Path(__file__).with_name("regex.py").read_text(encoding="utf-8")
    vars(stand_in)["classes"] = cache(lambda: regex_classes(own_code + code))
    return stand_in
