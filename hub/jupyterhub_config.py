"""JupyterHub for one class on one Linux machine. `bpe-hub install` puts this in /etc/bpe-course, to be edited."""

from itertools import cycle
from secrets import SystemRandom

c = get_config()  # type: ignore[name-defined]  # noqa: F821
COURSE = "/opt/bpe-course"

# Passwords must not cross a network in the clear, so only this machine can connect. Either put a web server
# with HTTPS in front of this address, or give the hub a certificate with the three lines after it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
# c.JupyterHub.bind_url = "https://:443"
# c.JupyterHub.ssl_cert = "/etc/bpe-course/fullchain.pem"
# c.JupyterHub.ssl_key = "/etc/bpe-course/privkey.pem"

# Each learner is an account of this machine, made by `bpe-hub add`, and logs in with its password.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"bpe-class"}
c.Authenticator.allow_existing_users = False  # whoever leaves that group cannot log in again

# The memory that one learner's server, kernels and programs may use together. Without this line, it is 3G.
# c.Spawner.mem_limit = "3G"

c.Spawner.cmd = [f"{COURSE}/bin/python", "-I", f"{COURSE}/hub/learner_server.py"]
c.Spawner.env_keep = []
c.Spawner.environment = {
    "BPE_COURSE_DATA": f"{COURSE}/data",
    "LANG": "C.UTF-8",
    "OPENBLAS_NUM_THREADS": "1",  # the learners share the cores
    "PATH": f"{COURSE}/bin:/usr/local/bin:/usr/bin:/bin",
}

# A whole class logs in within a minute. Each server then starts slowly, and two could find the same port free.
c.Spawner.start_timeout = c.Spawner.http_timeout = 600
ports = cycle(SystemRandom().sample(range(20000, 32000), 12000))
c.Spawner.pre_spawn_hook = lambda spawner: setattr(spawner, "port", next(ports))
