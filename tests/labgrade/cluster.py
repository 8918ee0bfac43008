"""A real Slurm of one node, on loopback, with a munge daemon and a key of its own."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import harness
import pytest

SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES State=UP
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def one_node_slurm():
    """Yields the environment that reaches it."""
    path = os.environ["PATH"] + ":/usr/sbin"
    daemons = [shutil.which(name, path=path) for name in ("munged", "slurmctld", "slurmd")]
    if not all(daemons) or os.geteuid() != 0:
        pytest.skip("a Slurm of its own needs root, slurm-wlm and munge")
    munged, slurmctld, slurmd = daemons
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        host, ports = socket.gethostname().split(".")[0], [free_port(), free_port()]
        (folder / "slurm.conf").write_text(SETTINGS.format(host=host, ports=ports, folder=folder))
        env = {"SLURM_CONF": str(folder / "slurm.conf")}

        def start(*command):
            daemon = stack.enter_context(subprocess.Popen(command, env={**os.environ, **env}))
            stack.callback(daemon.terminate)

        files = [f"--{name}-file={folder / name}" for name in ("key", "pid", "seed")]
        start(munged, "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        harness.wait_until((folder / "munge.socket").exists)
        start(slurmctld, "-D", "-c")
        start(slurmd, "-D", "-N", "node")
        harness.wait_until(lambda: harness.execute(["sinfo", "-ho%t"], env).stdout == "idle\n")
        yield env
