"""Keeps each learner's processes, taken together, within a limit on memory. The hub runs it as root.

A limit on each process would let ten kernels take ten times as much. A control group would need systemd's help,
which a hub in a container does not have. So this measures, and ends a learner's largest process.
"""

import grp
import os
import pwd
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import psutil

CLASS_GROUP = "bpe-class"
SERVER_SCRIPT = str(Path(__file__).with_name("learner_server.py"))
SECONDS_BETWEEN_LOOKS = 0.2


def accounts_that_may_be_over(limit: int) -> dict[int, list[psutil.Process]]:
    """Return the processes, by user ID, of each account that is over the limit by a quick count.

    That count can be too high, as it includes shared memory once for every process that shares it.
    """
    processes: dict[int, list[psutil.Process]] = defaultdict(list)
    totals: dict[int, int] = defaultdict(int)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if size := process.memory_info().rss:
                user = process.uids().real
                processes[user].append(process)
                totals[user] += size
    return {user: processes[user] for user, total in totals.items() if total > limit}


def learner_with_id(user: int) -> str | None:
    """Return the login of this user ID, or None if the account is not in the class."""
    with suppress(KeyError):
        if (login := pwd.getpwuid(user).pw_name) in grp.getgrnam(CLASS_GROUP).gr_mem:
            return login
    return None


def share_of_memory(process: psutil.Process) -> int:
    """Return the bytes that a process uses, with shared memory divided among the processes that share it."""
    try:
        return process.memory_full_info().pss
    except psutil.AccessDenied:  # in a container, even root may be allowed only the quick count
        return process.memory_info().rss


def bring_within(limit: int, learner: str, processes: list[psutil.Process]) -> None:
    """End the learner's largest processes, until the rest are within the limit. Their server is the last to go."""
    sizes, servers = {}, set()
    for process in processes:
        with suppress(psutil.Error):
            sizes[process] = share_of_memory(process)
            if SERVER_SCRIPT in process.cmdline():
                servers.add(process)
    total = sum(sizes.values())
    for process in sorted(sizes, key=lambda process: (process in servers, -sizes[process])):
        if total <= limit:
            return
        total -= sizes[process]
        with suppress(psutil.Error):
            process.kill()
            print(
                f"{learner} went over the memory limit of {limit // 2**20} MB, "
                f"so their process {process.pid}, which used {sizes[process] // 2**20} MB, was ended.",
                flush=True,
            )


def main(limit: int) -> None:
    hub = os.getppid()
    while os.getppid() == hub:  # a guard that outlived its hub would go on enforcing an old limit
        for user, processes in accounts_that_may_be_over(limit).items():
            if learner := learner_with_id(user):
                bring_within(limit, learner, processes)
        time.sleep(SECONDS_BETWEEN_LOOKS)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # this is how the hub stops it
        main(int(sys.argv[1]))
