"""The processes of a real control plane. They listen on loopback only, and keep their files in a temporary folder."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .client import LOOPBACK, Client
from .running import Failure, polls

VERSION = "v1.34.3"
API_SERVER, MANAGER, SCHEDULER = "kube-apiserver", "kube-controller-manager", "kube-scheduler"
QUEUE_COUNTER = re.compile(r"^workqueue_(adds_total|work_duration_seconds_count)\{name=\"(.*)\"\} (\S+)$", re.MULTILINE)
# The queues of the controllers that move pods. Some others are filled on a timer, or never drained.
AWAITED_QUEUES = {"deployment", "replicaset", "statefulset", "daemonset", "job"}


def check_programs() -> None:
    needed = [API_SERVER, MANAGER, SCHEDULER, "kubectl", "etcd", "etcdctl", "bash", "jq"]
    if missing := [program for program in needed if not shutil.which(program)]:
        raise Failure(f"not on PATH: {', '.join(missing)}. See docs/recording.md")
    for command in ([API_SERVER, "--version"], ["kubectl", "version", "--client"]):
        printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        if not re.search(rf"{re.escape(VERSION)}\b", printed):
            raise Failure(f"{command[0]} must be {VERSION}, but it says: {printed.strip()}")


def unused_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]


class ControlPlane:
    api: Client
    manager: Client

    def __init__(self, home: Path) -> None:
        self.home = home
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.token = secrets.token_urlsafe()
        self.api_port, *etcd_ports = unused_ports(3)
        self.etcd_url, self.peer_url = (f"http://{LOOPBACK}:{port}" for port in etcd_ports)
        # The API server makes this pair. It also serves to sign tokens, and for the controller manager's port.
        self.certificate, self.key = home / "apiserver.crt", home / "apiserver.key"
        self.kubeconfig = home / "kubeconfig"

    def environment(self) -> dict[str, str]:
        """Nothing but PATH is inherited, so that no command can pick up the user's own cluster."""
        own = {"HOME": str(self.home), "KUBECONFIG": str(self.kubeconfig), "ETCDCTL_ENDPOINTS": self.etcd_url}
        return own | {"PATH": os.environ["PATH"], "LC_ALL": "C", "TZ": "UTC"}

    def launch(self, program: str, flags: dict[str, object]) -> None:
        command = [program, *(f"--{name}={value}" for name, value in flags.items())]
        with (self.home / f"{program}.log").open("wb") as log:
            self.processes[program] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self.environment()
            )

    def kill(self, program: str) -> None:
        if process := self.processes.pop(program, None):
            process.kill()
            process.wait()

    def log(self, program: str) -> str:
        return (self.home / f"{program}.log").read_text(errors="replace")

    def check_alive(self) -> None:
        for program, process in self.processes.items():
            if process.poll() is not None:
                last_words = "\n".join(self.log(program).splitlines()[-5:])
                raise Failure(f"{program} has exited with {process.returncode}. Its log ends:\n{last_words}")

    def wait_for(self, what: str, is_ready: Callable[[], bool]) -> None:
        for _ in polls(what):
            self.check_alive()
            if is_ready():
                return

    def start_api_server(self) -> None:
        etcd: dict[str, object] = {
            "data-dir": self.home / "etcd",
            "unsafe-no-fsync": True,
            "listen-client-urls": self.etcd_url,
            "advertise-client-urls": self.etcd_url,
            "listen-peer-urls": self.peer_url,
            "initial-advertise-peer-urls": self.peer_url,
            "initial-cluster": f"default={self.peer_url}",
        }
        self.launch("etcd", etcd)
        (self.home / "users.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        server: dict[str, object] = {
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self.api_port,
            "cert-dir": self.home,
            "token-auth-file": self.home / "users.csv",
            "service-account-issuer": "kubestep",
            "service-account-key-file": self.key,
            "service-account-signing-key-file": self.key,
            "service-cluster-ip-range": "10.96.0.0/16",
            "allow-privileged": True,
            "etcd-servers": self.etcd_url,
            # Endpoints may not hold a loopback address.
            "endpoint-reconciler-type": "none",
            # `sim scaling` reads etcd's history, which must be whole.
            "watch-cache": False,
            "etcd-compaction-interval": 0,
            # A new node is ready from its first moment, as in kubestep.
            "disable-admission-plugins": "TaintNodesByCondition",
        }
        self.launch(API_SERVER, server)
        self.wait_for("the API server's certificate", self.key.exists)
        self.api = Client(self.api_port, self.certificate, self.token)
        self.write_kubeconfig()
        self.wait_for("the API server", lambda: self.api.answers("/readyz"))
        self.wait_for("its Service", lambda: self.api.answers("/api/v1/namespaces/default/services/kubernetes"))

    def write_kubeconfig(self) -> None:
        cluster = {"server": f"https://{LOOPBACK}:{self.api_port}", "certificate-authority": str(self.certificate)}
        parts = {"cluster": cluster, "user": {"token": self.token}, "context": {"cluster": "real", "user": "real"}}
        lists = {f"{kind}s": [{"name": "real", kind: fields}] for kind, fields in parts.items()}
        self.kubeconfig.write_text(
            json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "real"} | lists)
        )

    def start_scheduler(self) -> None:
        self.launch(SCHEDULER, {"kubeconfig": self.kubeconfig, "leader-elect": False, "secure-port": 0})

    def freeze_scheduler(self, is_frozen: bool) -> None:
        self.processes[SCHEDULER].send_signal(signal.SIGSTOP if is_frozen else signal.SIGCONT)

    def start_controllers(self, paused: set[str]) -> None:
        """The controllers share a process, so to pause one is to start that again without it."""
        self.kill(MANAGER)
        (port,) = unused_ports(1)
        flags: dict[str, object] = {
            "kubeconfig": self.kubeconfig,
            "leader-elect": False,
            "controllers": ",".join(["*", *(f"-{name}-controller" for name in sorted(paused))]),
            "kube-api-qps": 1000,
            "kube-api-burst": 1000,
            "bind-address": LOOPBACK,
            "secure-port": port,
            "tls-cert-file": self.certificate,
            "tls-private-key-file": self.key,
            "authorization-always-allow-paths": "/metrics",
            "flex-volume-plugin-dir": self.home / "plugins",
        }
        self.launch(MANAGER, flags)
        self.manager = Client(port, self.certificate)
        self.wait_for("the controllers' caches", self.are_caches_filled)

    def are_caches_filled(self) -> bool:
        log = self.log(MANAGER)
        begun, ended = log.count("Waiting for caches to sync"), log.count("Caches are synced")
        return 0 < begun <= ended

    def are_controllers_idle(self) -> bool:
        """Whether each reconcile that was ever queued has ended. On a busy machine, silence does not show that."""
        counters = QUEUE_COUNTER.findall(self.manager.text("GET", "/metrics"))
        signs = {"adds_total": 1, "work_duration_seconds_count": -1}
        return sum(signs[name] * float(count) for name, queue, count in counters if queue in AWAITED_QUEUES) == 0


@contextmanager
def control_plane() -> Iterator[ControlPlane]:
    with tempfile.TemporaryDirectory(prefix="kubestep-real-") as home:
        plane = ControlPlane(Path(home))
        try:
            plane.start_api_server()
            plane.start_scheduler()
            plane.start_controllers(paused=set())
            plane.wait_for(
                "an account", lambda: plane.api.answers("/api/v1/namespaces/default/serviceaccounts/default")
            )
            yield plane
        finally:
            for program in list(plane.processes):
                plane.kill(program)
