"""Downloading Deno and Pyodide, from a server on loopback."""

import io
import json
import tarfile
from base64 import b64encode
from hashlib import sha256, sha512

import pytest

from bpe_course.data import runtime
from bpe_course.data.places import DataUnavailable
from tests.support.learner import write_files, zipped
from tests.support.loopback import Answer, files_in


def test_deno_comes_from_the_wheel_for_this_computer(empty, network, settings_of_pip, tmp_path, monkeypatch):
    wheels = {f"deno-9-py3-none-{tag}.whl": zipped({f"deno-9.data/scripts/{name}": tag for name in ("deno", "deno.exe")}) for tag in runtime.DENO_WHEELS.values()}  # fmt: skip
    hashes = " \\\n".join(f"--hash=sha256:{sha256(wheel).hexdigest()}" for wheel in wheels.values())
    monkeypatch.setattr(runtime, "TEXTS", write_files(tmp_path, {"deno.txt": f"deno==9 {hashes}"}))
    network.answers["/simple/deno/"] = Answer(
        "".join(f'<a href="/{name}">{name}</a>' for name in wheels).encode()
    )
    network.answers |= {f"/{name}": Answer(b"a login page") for name in wheels}
    with pytest.raises(DataUnavailable, match="hash is wrong"):
        runtime.deno()
    assert files_in(empty) == []
    network.answers |= {f"/{name}": Answer(wheel) for name, wheel in wheels.items()}
    assert runtime.deno().read_text() in runtime.deno().parent.name


def test_a_computer_that_deno_is_not_made_for_is_told_so(empty, monkeypatch):
    monkeypatch.setattr(runtime.platform, "machine", lambda: "riscv64")
    with pytest.raises(DataUnavailable, match="riscv64"):
        runtime.deno()


@pytest.mark.parametrize("content", [b"the real one", b"another"])
def test_pyodide_comes_from_npms_registry_and_is_checked(sandbox_runtime, request, monkeypatch, content):
    program = runtime.deno()
    empty, network = request.getfixturevalue("empty"), request.getfixturevalue("network")
    monkeypatch.setattr(runtime, "deno", lambda *_: program)
    monkeypatch.setattr(runtime, "PYODIDE_FILES", {"index.js": sha256(b"the real one").hexdigest()})
    about = {"name": "pyodide", "version": runtime.PYODIDE}
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, data in {"index.js": content, "package.json": json.dumps(about).encode()}.items():
            (member := tarfile.TarInfo(f"package/{name}")).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    integrity = "sha512-" + b64encode(sha512(packed.getvalue()).digest()).decode()
    versions = {
        runtime.PYODIDE: about | {"dist": {"tarball": f"{network.url}/npm/p.tgz", "integrity": integrity}}
    }
    network.answers["/npm/pyodide"] = Answer(
        json.dumps({"name": "pyodide", "versions": versions, "dist-tags": {}}).encode()
    )
    network.answers["/npm/p.tgz"] = Answer(packed.getvalue())
    if content == b"another":
        with pytest.raises(DataUnavailable, match="hash is wrong"):
            runtime.pyodide()
        assert files_in(empty) == []
    else:
        assert files_in(runtime.pyodide().parent) == [runtime.pyodide() / "index.js"]
