"""To and from other libraries. Either the IDs come out the same, or the conversion is refused.

To read this folder, begin with `opening.py` and `opened.py`. The files for export are `huggingface.py`,
`shipping.py` and `tiktoken_export.py`.
"""

from ..ranks import from_tiktoken
from .huggingface import save_huggingface
from .opened import Opened
from .opening import from_huggingface
from .shipping import save_transformers
from .spelling import visible_spelling
from .tiktoken_export import save_tiktoken, to_tiktoken

__all__ = [
    "Opened",
    "from_huggingface",
    "from_tiktoken",
    "save_huggingface",
    "save_tiktoken",
    "save_transformers",
    "to_tiktoken",
    "visible_spelling",
]
