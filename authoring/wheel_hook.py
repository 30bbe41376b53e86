"""A step in building the wheel. It adds the rest of the course, so that any installed course can export the zip."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FILE_LIST = "bpe_course/classroom/export/course_files.txt"


class WholeCourse(BuildHookInterface):  # type: ignore[misc]
    """Put each listed file that the wheel would lack into bpe_course/bundled."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for name in (root / FILE_LIST).read_text(encoding="utf-8").splitlines():
            if (
                name.partition("/")[0] not in self.build_config.target_config["only-include"]
                and (root / name).is_file()
            ):
                build_data["force_include"][name] = f"bpe_course/bundled/{name}"
