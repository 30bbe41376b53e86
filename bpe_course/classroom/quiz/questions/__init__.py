"""The five kinds of question, in the order of a paper.

Each kind draws at random, and keeps only the questions that have its fixed size, steps and traps.
That is what makes the papers equally hard.
"""

from . import byte_count, ids, replay, tokens_per_word, training

KINDS = [training.KIND, replay.KIND, ids.KIND, byte_count.KIND, tokens_per_word.KIND]
