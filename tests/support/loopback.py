"""A server on loopback that stands in for OpenAI, Hugging Face's hub and pip's index."""

import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import MagicMock

import pytest
from huggingface_hub import close_session, constants

from bpe_course.data import network as our_network
from bpe_course.data import vocabularies
from bpe_course.data.hub import REVISIONS


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    fault: str = ""  # "silent", "stalls" or "cut" halfway, or "cut unannounced": with no length to go by


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.downloaded.append(self.path)
        self.do_HEAD()

    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.server.logins.append(self.headers["Authorization"])
        answer = self.server.answers.get(self.path, Answer(status=403))
        if callable(answer):  # it depends on the request
            answer = answer(self)
        with suppress(OSError):
            if answer.fault != "silent":
                self.send_headers_of(answer)
                if self.command == "GET":
                    self.wfile.write(answer.body[: len(answer.body) // 2] if answer.fault else answer.body)
        if answer.fault == "silent" or (answer.fault == "stalls" and self.command == "GET"):
            self.server.over.wait()

    def send_headers_of(self, answer):
        usual = {
            "Content-Type": "text/html",
            "ETag": sha256(answer.body).hexdigest(),
            "X-Repo-Commit": "a" * 40,
        }
        if answer.fault != "cut unannounced" or self.command == "HEAD":
            usual["Content-Length"] = len(answer.body)
        self.send_response(answer.status)
        for name, value in (usual | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answers, server.asked, server.logins, server.over = {}, [], [], threading.Event()
    server.downloaded = []  # `asked` has the HEAD requests too
    server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def network(monkeypatch, tmp_path):
    """The only server that any download can reach. It blocks whatever `answers` does not hold."""
    with serving() as server:
        lead_everything_to(server, monkeypatch, tmp_path)
        yield server
    close_session()


@pytest.fixture
def school(network, monkeypatch, tmp_path):
    """A network with a certificate of its own. `trust()` puts that in the system's store."""
    if sys.platform != "linux" or not shutil.which("openssl"):
        pytest.skip("needs openssl, and a system's store that is a file")
    root, key = tmp_path / "root.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=school"
    name = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *name, "-keyout", key, "-out", root], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(root, key)
    for setting in "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE":
        monkeypatch.delenv(setting, raising=False)
    with serving(tls) as server:
        lead_everything_to(server, monkeypatch, tmp_path)

        def trust():
            monkeypatch.setenv("SSL_CERT_FILE", str(root))
            close_session()

        server.root, server.trust = root, trust
        yield server


def lead_everything_to(server, monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "HF_", "TIKTOKEN_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{server.url}/npm/")
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    read_at_import = {
        "ENDPOINT": server.url,
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hf" / "hub"),
        "HF_HUB_DISABLE_TELEMETRY": True,
        "HF_HUB_DOWNLOAD_TIMEOUT": constants.DEFAULT_DOWNLOAD_TIMEOUT,
        "HF_HUB_ETAG_TIMEOUT": constants.DEFAULT_ETAG_TIMEOUT,
        "HF_HUB_OFFLINE": False,
    }
    for name, value in read_at_import.items():
        monkeypatch.setattr(constants, name, value)
    close_session()  # it remembers its proxies and whom it trusts
    monkeypatch.setattr(our_network, "_fell_silent", {})
    monkeypatch.setattr(vocabularies, "OPENAI", server.url)


@pytest.fixture
def empty(network, monkeypatch, tmp_path):
    """A data folder with nothing in it. Only this process, where OpenAI is `network`, may download."""
    monkeypatch.setenv("BPE_COURSE_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(vocabularies, "SKIP_DOWNLOAD", "A_VARIABLE_THAT_IS_NOT_SET")
    return tmp_path / "data"


def files_in(folder):
    """Its files, but for the empty ones that are a lock or mark a failure."""
    return [
        path for path in folder.rglob("*") if path.is_file() and not path.name.endswith((".lock", "-failed"))
    ]


@pytest.fixture
def settings_of_pip(network, monkeypatch):
    """pip's settings, as a dictionary to change. Asking pip itself takes half a second."""
    settings = {"index_url": f"{network.url}/simple"}
    monkeypatch.setattr("bpe_course.data.pinned.pip_settings", lambda: settings)
    return settings


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the libraries waited before they tried again. No time really passes."""
    seconds = []
    clock = MagicMock(wraps=time, sleep=seconds.append)
    for module in "huggingface_hub.file_download", "huggingface_hub.utils._http", "tenacity.nap":
        monkeypatch.setattr(f"{module}.time", clock)
    return seconds


def put_on_the_hub(server, repository, files):
    """Offer these files, by name, and the list of them."""
    listing = {"id": repository, "siblings": [{"rfilename": name} for name in files]}
    server.answers[listing_of(repository)] = Answer(json.dumps(listing).encode())
    server.answers |= {on_the_hub(repository, name): Answer(file) for name, file in files.items()}


def listing_of(repository):
    return f"/api/models/{repository}" + (
        f"/revision/{REVISIONS[repository]}" if repository in REVISIONS else ""
    )


def on_the_hub(repository, name="tokenizer.json"):
    """The path at which the course asks the hub for a file."""
    return f"/{repository}/resolve/{REVISIONS.get(repository, 'main')}/{name}"
