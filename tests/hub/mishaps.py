"""A hub from an earlier release is updated. Then learners with long names arrive, and one fills her memory."""

import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil

from .clients import LOG, Learner, add, bpe_hub, running_hub
from .two_meetings import ANSWER, with_code

CONFIGURATION = Path("/etc/bpe-course/jupyterhub_config.py")
DATABASE = Path("/var/lib/bpe-hub/jupyterhub.sqlite")
# An update keeps this file, so nothing that is tested here may depend on a newer one.
EARLIER_CONFIGURATION = """
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.PAMAuthenticator.allowed_groups = {"bpe-class"}
c.Spawner.cmd = ["/opt/bpe-course/bin/python", "-I", "/opt/bpe-course/hub/learner_server.py"]
c.Spawner.environment = {"BPE_COURSE_DATA": "/opt/bpe-course/data", "PATH": "/opt/bpe-course/bin:/usr/bin"}
c.Spawner.start_timeout = c.Spawner.http_timeout = 600
"""
LONG_LOGIN = "maria.fernanda.de-la-cruz.garcia"
LONG_HOME = Path("/home", "Faculty of Arts and Letters " * 5, "ann")
HOLD = "held = b'x' * {megabytes} * 2**20"
START_A_PROGRAM = """import subprocess, sys
subprocess.Popen([sys.executable, "-c", "{code}; import time; time.sleep(600)"], start_new_session=True).pid"""
START_SMALL_PROGRAMS = """import subprocess, sys
programs = [subprocess.Popen([sys.executable, "-c", "import time; held = b'x' * 70 * 2**20; time.sleep(600)"]) for _ in range(8)]
os.wait()
for program in programs:
    program.kill()"""
SHARE_WITH_FORKS = """import multiprocessing, time
with multiprocessing.get_context("fork").Pool(3) as pool:
    pool.map(time.sleep, [1, 1, 1])"""


def ask_the_database(question):
    with closing(sqlite3.connect(DATABASE)) as database:
        return database.execute(question).fetchone()[0]


def leave_an_earlier_hub():
    CONFIGURATION.write_text(EARLIER_CONFIGURATION + 'c.Spawner.mem_limit = "600M"')
    DATABASE.parent.mkdir()
    with closing(sqlite3.connect(DATABASE)) as database:
        database.executescript(Path(__file__).with_name("jupyterhub_5.sql").read_text())


def open_a_notebook(learner, name):
    """Gives the kernel's process."""
    learner.save(name, with_code("saved = True"))
    learner.start_kernel(name)
    return psutil.Process(int(learner.run("import os; os.getpid()")))


def sockets_are_private(learner, classmate):
    folder = Path(learner.run("print(get_ipython().kernel.parent.ip, end='')")).parent
    assert sum(path.is_socket() for path in folder.iterdir()) == 5
    may_enter = f"os.access('{folder}', os.X_OK)"
    assert (learner.run(may_enter), classmate.run(may_enter)) == ("True", "False")


def wait_for_the_end_of(process):
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        raise AssertionError(f"Nothing ended {process}.")


def only_the_largest_process_ends(learner):
    """The limit is 600 MB. The server takes about 100 MB of it, and an empty kernel 50 MB."""
    first = open_a_notebook(learner, "first.ipynb")
    server = first.parent()
    learner.run(HOLD.format(megabytes=300))
    learner.run(SHARE_WITH_FORKS)  # memory that four processes share counts once

    second = open_a_notebook(learner, "second.ipynb")
    learner.run(HOLD.format(megabytes=150))  # each kernel is within the limit, but the two together are not
    wait_for_the_end_of(first)

    program = learner.run(START_A_PROGRAM.format(code=HOLD.format(megabytes=500)))
    wait_for_the_end_of(psutil.Process(int(program)))
    assert learner.run("len(held) // 2**20") == "150"

    learner.send("lots = [b'x' * 2**20 for _ in range(800)]")
    wait_for_the_end_of(second)
    assert f"{learner.name} went over the memory limit of 600 MB" in LOG.read_text()

    open_a_notebook(learner, "third.ipynb")
    learner.run(START_SMALL_PROGRAMS)  # the server is now her largest process, and is spared all the same
    assert server.is_running() and learner.read("first.ipynb")["cells"][0]["source"] == "saved = True"
    said = learner.run("from bpe_course import check\n" + ANSWER.format(name=learner.name))
    assert "count_pairs passes" in said.replace("`", ""), said


def main():
    ann, maria = add(["ann", LONG_LOGIN])
    LONG_HOME.parent.mkdir()
    subprocess.run(["usermod", "--move-home", "--home", LONG_HOME, "ann"], check=True)
    leave_an_earlier_hub()
    anns_record = "select created from users where name = 'ann'"
    joined = ask_the_database(anns_record)
    with running_hub(), ThreadPoolExecutor() as both:
        list(both.map(Learner.arrive, [ann, maria]))
        open_a_notebook(ann, "first.ipynb")
        ann.run(HOLD.format(megabytes=350))  # she is the largest on the machine, but is within her own limit
        open_a_notebook(maria, "first.ipynb")
        sockets_are_private(ann, maria)
        sockets_are_private(maria, ann)
        maria.stop_kernel()
        only_the_largest_process_ends(maria)
        assert ann.run("len(held) // 2**20") == "350"
    assert ask_the_database(anns_record) == joined
    assert len(list(DATABASE.parent.glob("jupyterhub.sqlite.*"))) == 1, "there is no copy of the old database"

    CONFIGURATION.unlink()
    assert str(CONFIGURATION) in bpe_hub("start").stderr


if __name__ == "__main__":
    main()
