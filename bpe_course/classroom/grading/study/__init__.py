"""The project's study, which a person marks: what each student wrote, and the teacher's scores for it."""

from .finding import Study, study_of
from .rubric import rubric
from .scores import blank_scores, read_scores

__all__ = ["Study", "blank_scores", "read_scores", "rubric", "study_of"]
