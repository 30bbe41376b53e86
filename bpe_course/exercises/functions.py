"""What a live function uses from outside itself: global names, the learner's helpers, and packages."""

import dis
import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any

from .exercise import Function


def names_used(code: CodeType, operations: tuple[str, ...] = ("LOAD_NAME", "LOAD_GLOBAL")) -> set[str]:
    """The global names that `code` reads, in any of its scopes. With other `operations`, the names that those use."""
    own = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    return own.union(
        *(names_used(inner, operations) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def code_of(function: Function) -> CodeType | None:
    """The code of a function, under any decorators. Anything else, such as a class, gives None."""
    return getattr(inspect.unwrap(function), "__code__", None)


def globals_of(function: Function) -> dict[str, Any]:
    """The global variables of a function, under any decorators."""
    return getattr(inspect.unwrap(function), "__globals__", {})


def globals_used(function: Function) -> dict[str, Any]:
    """The global variables that `function` reads, with their values."""
    code, variables = code_of(function), globals_of(function)
    return {name: variables[name] for name in sorted(names_used(code) & variables.keys())} if code else {}


def own_helpers(function: Function) -> dict[str, Function]:
    """The learner's functions that `function` calls, at any depth."""
    found: dict[str, Function] = {}
    waiting = [function]
    while waiting:
        for name, helper in globals_used(waiting.pop()).items():
            if (
                name not in found
                and helper is not function
                and getattr(helper, "__module__", "") == "__main__"
            ):
                waiting.append(found.setdefault(name, helper))
    return found


@contextmanager
def helpers_replaced(function: Function, replacements: Mapping[str, Function]) -> Iterator[None]:
    """Inside the `with` block, `function` calls the replacements in place of its helpers of those names."""
    variables = globals_of(function)
    originals = {name: variables[name] for name in replacements if name in variables}
    variables.update({name: replacements[name] for name in originals})
    try:
        yield
    finally:
        variables.update(originals)


def packages_used(function: Function) -> list[str]:
    """The installed packages that `function` and its helpers use. The standard library is not among them."""
    modules = set()
    for each in [function, *own_helpers(function).values()]:
        if code := code_of(each):
            modules |= names_used(code, ("IMPORT_NAME",))
        for value in globals_used(each).values():
            modules.add(value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", ""))
    packages = {module.partition(".")[0] for module in modules if module} - sys.stdlib_module_names
    # A package that is a file in the working folder is the learner's own.
    return sorted(name for name in packages if name != "__main__" and not Path(f"{name}.py").exists())
