"""What a learner calls: `check`, `hint`, `solution` and `yours`."""

from .checking import check, listeners, solved
from .helping import hint, solution
from .lending import yours
from .result import Result

__all__ = ["Result", "check", "hint", "listeners", "solution", "solved", "yours"]
