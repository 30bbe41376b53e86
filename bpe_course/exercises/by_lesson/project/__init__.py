"""The project, a module for each stage. Its solutions only ask `bpe_core` what to expect, and are never shown."""

from dataclasses import replace

from . import (
    s01_train,
    s02_encode,
    s03_decode,
    s04_encode_special,
    s05_train_special,
    s06_save,
    s07_load,
    s08_gpt2_ids,
    s09_stream,
    s10_train_fast,
)

LEAST_PATIENCE = 3  # at the least: the project's texts are longer than the lessons'

_STAGES = [
    s01_train.STAGE,
    s02_encode.STAGE,
    s03_decode.STAGE,
    s04_encode_special.STAGE,
    s05_train_special.STAGE,
    s06_save.STAGE,
    s07_load.STAGE,
    s08_gpt2_ids.STAGE,
    s09_stream.STAGE,
    s10_train_fast.STAGE,
]
EXERCISES = [
    replace(stage, secret=True, standard_library_only=True, patience=max(stage.patience, LEAST_PATIENCE))
    for stage in _STAGES
]
