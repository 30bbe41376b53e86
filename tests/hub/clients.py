"""The teacher's commands, and the requests that a learner's browser makes. For use on the throwaway machine."""

import json
import os
import pwd
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import requests
import websocket

HUB = "http://127.0.0.1:8000"
LOG = Path("/tmp/hub.log")


def bpe_hub(*arguments, teacher="root"):
    """As if the teacher had typed it after `sudo`, in their home folder."""
    account = pwd.getpwnam(teacher)
    from_sudo = os.environ | {"SUDO_UID": str(account.pw_uid), "SUDO_GID": str(account.pw_gid)}
    command = ["bpe-hub", *arguments]
    return subprocess.run(command, text=True, capture_output=True, cwd=account.pw_dir, env=from_sudo)


def may(account, action, path):
    """Whether the account may read ("-r") or write ("-w") the file."""
    return subprocess.run(["runuser", "-u", account, "--", "test", action, path]).returncode == 0


def add(names):
    done = bpe_hub("add", *names)
    assert done.returncode == 0, done.stderr
    return [Learner(*line.split(":")) for line in done.stdout.split()]


@contextmanager
def running_hub():
    with LOG.open("a") as log:
        hub = subprocess.Popen(["bpe-hub", "start"], stdout=log, stderr=log)
    try:
        while not _is_up():
            assert hub.poll() is None
            time.sleep(0.2)
        yield hub
    except BaseException:
        print(*[line for line in LOG.read_text().splitlines() if not line.startswith("[I")][-40:], sep="\n")
        raise
    hub.terminate()
    hub.wait()


def _is_up():
    with suppress(requests.ConnectionError):
        return requests.get(f"{HUB}/hub/health").ok
    return False


class Learner:
    def __init__(self, name, password):
        self.name, self.password = name, password
        self.url = f"{HUB}/user/{name}"

    def log_in(self):
        """In a new browser. Gives the status."""
        self.web = requests.Session()
        self.web.get(f"{HUB}/hub/login")
        form = {"username": self.name, "password": self.password, "_xsrf": self.web.cookies["_xsrf"]}
        return self.web.post(f"{HUB}/hub/login", form, allow_redirects=False).status_code

    def arrive(self):
        """Log in, wait for the server, and give the address at which JupyterLab opens."""
        assert self.log_in() == 302
        page = self.web.get(f"{HUB}/hub/spawn")
        while "spawn-pending" in page.url:
            assert page.ok, page.text
            time.sleep(2)
            page = self.web.get(page.url)
        assert page.ok and "jupyter-config-data" in page.text, (page.url, page.status_code)
        self.web.headers["X-XSRFToken"] = self.web.cookies.get("_xsrf", path=f"/user/{self.name}/")
        return page.url.removeprefix(self.url).partition("?")[0]

    def api(self, method, path, /, **body):
        response = self.web.request(method, f"{self.url}/api/{path}", json=body or None)
        assert response.ok, (path, response.text)
        return response.content and response.json()

    def read(self, name):
        return self.api("GET", f"contents/{name}")["content"]

    def save(self, name, notebook):
        self.api("PUT", f"contents/{name}", type="notebook", content=notebook)

    def start_kernel(self, name):
        self.session = self.api("POST", "sessions", path=name, type="notebook", kernel={"name": "python3"})
        address = f"{self.url}/api/kernels/{self.session['kernel']['id']}/channels"
        headers = self.web.prepare_request(requests.Request("GET", address)).headers
        self.line = websocket.create_connection(f"ws{address[4:]}", cookie=headers["Cookie"], origin=HUB)
        self.line.settimeout(600)  # a kernel that has ended never answers

    def stop_kernel(self):
        self.line.close()
        self.api("DELETE", f"sessions/{self.session['id']}")

    def send(self, code):
        """Start a cell, and give the ID of the request."""
        header = {
            "msg_id": uuid4().hex,
            "msg_type": "execute_request",
            "session": self.name,
            "version": "5.3",
        }
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        self.line.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
        return header["msg_id"]

    def run(self, code):
        """All that a cell prints and shows."""
        request, shown = self.send(code), ""
        while True:
            if isinstance(frame := self.line.recv(), bytes):  # a widget's picture
                continue
            message = json.loads(frame)
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            assert kind != "error", "\n".join([code, *content["traceback"]])
            if kind in ("stream", "display_data", "execute_result"):
                shown += content.get("text") or content["data"].get("text/plain", "")
            if content.get("execution_state") == "idle":
                return shown
