"""A Slurm cluster of one node on loopback, with its state, sockets and key in one folder."""

import contextlib
import os
import secrets
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from helpers import BIN
from platforms.support import engine, execute

SETTINGS = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
PluginDir={plugins}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs.txt
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=usual Nodes=node Default=YES
PartitionName=genomics Nodes=node
"""


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        programs = engine("slurm/usr")
        (libraries,) = programs.glob("lib/*/slurm-wlm")
        self.environment = {
            "PATH": f"{BIN}:{programs}/bin:{programs}/sbin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": str(libraries),
            "SLURM_CONF": str(folder / "slurm.conf"),
        }
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            ports = {"controller_port": one.getsockname()[1], "node_port": other.getsockname()[1]}
        (folder / "slurm.conf").write_text(SETTINGS.format(folder=folder, plugins=libraries, **ports))

    def ask(self, *words):
        return execute(*words, **self.environment)

    def finished_jobs(self):
        """Slurm's own record of each job."""
        lines = (self.folder / "jobs.txt").read_text().splitlines()
        return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]

    @contextlib.contextmanager
    def daemon(self, *words, ready):
        log = self.folder / f"{words[0]}.log"
        with log.open("w") as file:
            process = subprocess.Popen(words, env=self.environment, stdout=file, stderr=file)
        try:
            deadline = time.monotonic() + 60
            while not ready():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            process.terminate()
            process.wait()


@contextlib.contextmanager
def running_slurm():
    # The daemons listen on every interface.
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run make test-platforms"
    # Slurm asks glibc for configured addresses only, and 127.0.0.1 does not count as one.
    execute("ip", "address", "replace", "127.0.0.2/8", "dev", "lo")
    with contextlib.ExitStack() as stack:
        # A socket's path must be short, and munge wants everyone able to reach it.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        folder.chmod(0o755)
        (folder / "munge.key-file").touch(0o600)
        (folder / "munge.key-file").write_bytes(secrets.token_bytes(64))
        cluster = Cluster(folder)
        files = [
            f"--{name}={folder}/munge.{name}" for name in ("socket", "key-file", "pid-file", "seed-file")
        ]
        stepd = engine("slurm/usr/sbin/slurmstepd-wlm")
        for words, ready in [
            (["munged", "--foreground", *files], (folder / "munge.socket").exists),
            (["slurmctld-wlm", "-D"], (folder / "state/clustername").exists),
            (
                ["slurmd-wlm", "-D", "-N", "node", "-d", stepd],
                lambda: "idle\n" in cluster.ask("sinfo", "-o%T"),
            ),
        ]:
            stack.enter_context(cluster.daemon(*words, ready=ready))
        try:
            yield cluster
        finally:
            cluster.ask("scancel", "--user=root")
