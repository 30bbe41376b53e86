"""A Jupyter server extension, by which a saved lesson shows its pictures in any viewer.

A widget's output holds a live view and a snapshot. A viewer prefers the live view, which is of no use once its kernel
has gone, so it is left out of the file. jupyterlab/slides/snapshots.js brings back those that still work.
"""

from typing import Any

from ..lessons import source
from .copies import Notebook

LIVE_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_live_views(notebook: Notebook) -> None:
    """Remove the live views from a lesson's outputs. Leave other notebooks, and any that stores its widgets' state."""
    cells = notebook.get("cells", [])
    if "widgets" not in notebook.get("metadata", {}) and any("bpe_course" in source(cell) for cell in cells):
        for cell in cells:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(LIVE_VIEW, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    def before_saving(model: dict[str, Any], **_: object) -> None:
        if model.get("type") == "notebook":
            drop_live_views(model["content"])

    server.contents_manager.register_pre_save_hook(before_saving)
