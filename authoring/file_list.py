"""Write the list of the course's files, which are those that git tracks: `python -m authoring.file_list`."""

import subprocess

from bpe_core.storage import write_whole
from bpe_course.classroom.export.course_zip import FILE_LIST
from bpe_course.data.places import ROOT


def tracked() -> list[str]:
    """Return the paths of the files that have been added to git, in order."""
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True).stdout
    return sorted(set(listed.decode().split("\0")) - {""})


if __name__ == "__main__":
    write_whole(FILE_LIST, "".join(f"{name}\n" for name in tracked()))
