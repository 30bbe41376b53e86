"""The learner's folder: their lessons, their progress and their own tokenizer."""

from .folder import copy_lessons, course_folder, is_course_folder
from .progress import progress_in, status, where_to_open
from .updating import update, update_at_start

__all__ = [
    "copy_lessons",
    "course_folder",
    "is_course_folder",
    "progress_in",
    "status",
    "update",
    "update_at_start",
    "where_to_open",
]
