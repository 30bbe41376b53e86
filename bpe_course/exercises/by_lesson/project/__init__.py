"""The project, a module for each stage. Its solutions only ask `bpe_core` what to expect, and are never shown."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

LEAST_PATIENCE = 3  # at the least: the project's texts are longer than the lessons'

_NAMES = [found.name for found in iter_modules(__path__) if found.name != "samples"]  # in order: s01 to s10
_STAGES = [import_module(f"{__name__}.{name}").STAGE for name in _NAMES]
EXERCISES = [
    replace(stage, secret=True, standard_library_only=True, patience=max(stage.patience, LEAST_PATIENCE))
    for stage in _STAGES
]
