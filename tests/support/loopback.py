"""A server on loopback that stands in for OpenAI, Hugging Face's hub and pip's index."""

import os
import shutil
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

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
        self.server.asked.append(self.path)
        self.server.logins.append(self.headers["Authorization"])
        answer = self.server.answers.get(self.path, Answer(status=403))
        if callable(answer):  # it depends on the request
            answer = answer(self)
        with suppress(OSError):
            if answer.fault != "silent":
                self.send_response(answer.status)
                length = {} if answer.fault == "cut unannounced" else {"Content-Length": len(answer.body)}
                for name, value in (answer.headers | length).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.body[: len(answer.body) // 2] if answer.fault else answer.body)
        if answer.fault in ("silent", "stalls"):
            self.server.over.wait()

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.answers, server.asked, server.logins, server.over = {}, [], [], threading.Event()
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
        _lead_everything_to(server, monkeypatch, tmp_path)
        yield server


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
        _lead_everything_to(server, monkeypatch, tmp_path)
        server.root, server.trust = root, lambda: monkeypatch.setenv("SSL_CERT_FILE", str(root))
        yield server


def _lead_everything_to(server, monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "HF_", "TIKTOKEN_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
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


def on_the_hub(repository, name="tokenizer.json"):
    """The path at which the course asks the hub for a file."""
    return f"/{repository}/resolve/{REVISIONS.get(repository, 'main')}/{name}"
