"""Hosts in network namespaces, on one bridge. The bridge is in a namespace too, which has no way out."""

import os
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.service import eventually

PLAYERS = "10.0.0.100"


def enter_a_sealed_network():
    """Starts this program again in namespaces of its own. When it ends, so does all that it started."""
    if os.getpid() != 1:
        namespaces = ["--net", "--ipc", "--pid", "--mount-proc", "--fork", "--kill-child"]
        os.execvp("unshare", ["unshare", *namespaces, sys.executable, *sys.orig_argv[1:]])
    assert not run("ip -oneline address"), "This is not a new network namespace."
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    run("mount -t tmpfs tmpfs /dev/shm")  # A killed Postgres leaves files there.
    ip("link set lo up", "link add switch type bridge", "link set switch up")
    ip("link set switch address 02:00:00:00:00:64", f"address add {PLAYERS}/24 dev switch")


def run(command, **options):
    words = shlex.split(command) if isinstance(command, str) else command
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def ip(*commands, within=()):
    run([*within, "ip", "-batch", "-"], input="\n".join(commands))


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for each in [parent := psutil.Process(process.pid), *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


def end_all_that_was_started():
    """Before the folder is removed, since they write there."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def accepts(address, port):
    with suppress(OSError), socket.create_connection((address, port), 1):
        return True
    return False


class Host:
    """The bridge's end of its cable has its name. Until it is powered on, it runs things on this machine."""

    def __init__(self, name, address, folder):
        self.name, self.address, self.folder = name, address, folder / name
        self.folder.mkdir()
        self.within = []
        self.processes = []

    def power_on(self):
        self._namespace = subprocess.Popen(["unshare", "--net", "sleep", "infinity"])
        pid = self._namespace.pid
        eventually(lambda: not Path(f"/proc/{pid}/ns/net").samefile("/proc/1/ns/net"), "a namespace")
        self.within = ["nsenter", f"--net=/proc/{pid}/ns/net"]
        hardware = f"02:00:00:00:00:{int(self.address.split('.')[-1]):02x}"
        ip(f"link add {self.name} type veth peer name eth0 address {hardware} netns {pid}")
        ip(f"link set {self.name} master switch up")
        self.ip("link set lo up", "link set eth0 up", f"address add {self.address}/24 dev eth0")

    def power_off(self):
        """The cable goes first, so that nobody hears of a connection's end."""
        ip(f"link delete {self.name}")
        for process in [*self.processes, self._namespace]:
            if process.poll() is None:
                kill(process)
        self.processes = []

    def ip(self, *commands):
        ip(*commands, within=self.within)

    def start(self, command, log, **options):
        with (self.folder / f"{log}.log").open("ab") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen([*self.within, *command], cwd=self.folder, **streams, **options)
        self.processes.append(process)
        return process

    def run(self, command, **options):
        return run([*self.within, *command], cwd=self.folder, **options)

    @contextmanager
    def cut_from(self, *others):
        """Packets are dropped as they arrive, so that neither sender is told."""
        pairs = [pair for other in others for pair in ((self, other), (other, self))]
        for host, sender in pairs:
            rule = f"type filter hook input priority 0; ip saddr {sender.address} drop;"
            host.run(["nft", "-f", "-"], input=f"table ip cut {{ chain input {{ {rule} }}; }}\n")
        yield
        for host in (self, *others):
            if host._namespace.poll() is None:
                host.run(["nft", "flush", "ruleset"])

    @contextmanager
    def delayed(self, milliseconds):
        """In each direction. Its cable is led through vde's wirefilter, since not every kernel has netem."""
        near, far, detour = (f"{self.name}-{part}" for part in ("near", "far", "detour"))
        ip(f"link add {detour} type bridge", f"link set {detour} up")
        for tap, bridge in ((near, detour), (far, "switch")):
            ip(f"tuntap add {tap} mode tap", f"link set {tap} master {bridge} up")
        hub, quiet = self.folder / "hub", {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        switch = ["vde_switch", "--hub", "--tap", near, "--sock", hub]
        started = [subprocess.Popen(switch, stdin=subprocess.PIPE, **quiet)]
        eventually((hub / "ctl").exists, "vde_switch")
        wire = ["wirefilter", "-v", f"{hub}:tap://{far}", "-d", str(milliseconds)]
        started.append(subprocess.Popen(wire, stdin=subprocess.PIPE, **quiet))
        eventually(lambda: "LOWER_UP" in run(f"ip link show {far}"), "wirefilter")
        ip(f"link set {self.name} master {detour}")
        yield
        ip(f"link set {self.name} master switch")
        for process in reversed(started):
            process.terminate()
            process.communicate()
        ip(*(f"link delete {link}" for link in (near, far, detour)))
