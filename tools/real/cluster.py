"""Runs a transcript's commands on a real control plane, and gives `sim` the meaning that it has in kubestep."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from .control_plane import ControlPlane, control_plane
from .kubelets import Kubelets
from .running import Failure, polls
from .scaling import ScalingLog
from .sim import SimCommand, parse_sim
from .transcript import Entry

# Longer than the second for which the Job controller gathers changes. It also keeps the creationTimestamps of two
# revisions apart: on a tie, the Deployment controller would order them by their hashes.
SETTLED_SECONDS = 1.5
# As in kubestep, pods move only while a command waits for them. kubectl first gets time to begin its watch.
WAITING_COMMAND = re.compile(r"\b(rollout status|wait|delete|drain|replace|sleep)\b(?![^;&|\n]*--wa(it|tch)=false)")
HEAD_START_SECONDS = 1
WORKLOADS = ["deployments", "statefulsets", "daemonsets", "replicasets", "controllerrevisions"]
NOT_SYSTEM_CLASSES = "metadata.name!=system-cluster-critical,metadata.name!=system-node-critical"


class Cluster:
    def __init__(self, plane: ControlPlane) -> None:
        self.plane, self.api = plane, plane.api
        self.folder = plane.home / "files"
        self.folder.mkdir()
        self.paused: set[str] = set()
        self.revision, self.looked_at, self.last_write = 0, 0, time.monotonic()
        self.begin()

    def begin(self) -> None:
        self.kubelets, self.scaling = Kubelets(self.api), ScalingLog(self.api)
        self.kubelets.set_node_count(3)
        self.kubelets.send_heartbeats()
        self.settle()

    def clear(self) -> None:
        """Undoes all that a generated scenario can do, which is much quicker than to start a new control plane."""
        for name in list(self.paused):
            self.set_paused(name, False)
        paths = [f"/apis/apps/v1/namespaces/default/{kind}" for kind in WORKLOADS] + ["/api/v1/namespaces/default/pods"]
        paths += [f"/api/v1/namespaces/default/{kind}" for kind in ("resourcequotas", "limitranges")]
        paths += ["/api/v1/nodes", "/apis/scheduling.k8s.io/v1/priorityclasses?fieldSelector=" + NOT_SYSTEM_CLASSES]
        for _ in polls("the last scenario's objects to go"):
            for path in paths:
                self.api.send("DELETE", path, {"gracePeriodSeconds": 0})
            if self.is_quiet() and not any(self.api.items(path) for path in paths):
                break
        self.api.send("DELETE", "/api/v1/namespaces/default/events")
        self.begin()

    def play(self, entries: list[Entry]) -> list[Entry]:
        return [replace(entry, output=self.run(entry.command)) for entry in entries]

    def run(self, command: str) -> list[str]:
        self.plane.check_alive()
        sim = parse_sim(command)
        return self.run_sim(sim) if sim else self.run_in_shell(command)

    def run_in_shell(self, command: str) -> list[str]:
        moves_from = time.monotonic() + HEAD_START_SECONDS if WAITING_COMMAND.search(command) else float("inf")
        with tempfile.TemporaryFile() as printed:
            shell = subprocess.Popen(
                ["bash", "-c", command],
                cwd=self.folder,
                env=self.plane.environment(),
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                start_new_session=True,
            )
            try:
                for _ in polls(f"`{command.splitlines()[0]}` to end"):
                    self.kubelets.keep_nodes_alive()
                    if shell.poll() is not None:
                        break
                    if time.monotonic() > moves_from:
                        self.advance()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
                status = shell.wait()
            printed.seek(0)
            lines = [line.decode(errors="replace").rstrip() for line in printed]
        return [*lines, f"[{status}]"] if status else lines

    def run_sim(self, command: SimCommand) -> list[str]:
        match command:
            case ("scaling",):
                return self.scaling.take()
            case ("settle",):
                self.settle()
            case ("wait", int(seconds)):
                self.pass_time(seconds)
            case ("nodes", int(count)):
                self.kubelets.set_node_count(count)
            case ("image", str(image), str(behaviour)):
                self.kubelets.images[image] = behaviour
            case ("node", str(name), "down"):
                self.kubelets.send_heartbeats()
                self.kubelets.silent_nodes.add(name)
            case ("node", str(name), "up"):
                self.kubelets.silent_nodes.discard(name)
                self.kubelets.send_heartbeats()
            case (verb, str(name)):
                self.set_paused(name, verb == "pause")
            case _:
                raise Failure(f"the recorder has no meaning for {command}")
        return []

    def set_paused(self, name: str, is_paused: bool) -> None:
        (self.paused.add if is_paused else self.paused.discard)(name)
        if name == "kubelet":
            self.kubelets.is_paused = is_paused
        elif name == "scheduler":
            self.plane.freeze_scheduler(is_paused)
        else:
            self.plane.start_controllers(self.paused - {"kubelet", "scheduler"})

    def is_quiet(self) -> bool:
        """Whether nothing has been written since the last call."""
        before, self.revision = self.revision, self.api.revision()
        if self.revision != before:
            self.last_write = time.monotonic()
        return self.revision == before

    def is_idle(self) -> bool:
        is_scheduling = "scheduler" not in self.paused and self.kubelets.has_unseen_pods()
        return not is_scheduling and self.plane.are_controllers_idle() and self.is_quiet()

    def advance(self) -> bool:
        """Moves one pod, if the controllers have finished with the last. Returns whether there was nothing to do."""
        self.kubelets.keep_nodes_alive()
        if not self.is_quiet():
            return False
        if self.looked_at != self.revision:
            self.looked_at = self.revision
            self.kubelets.look()
        due = self.kubelets.due()
        if due and self.is_idle():
            self.kubelets.carry_out(*due)
        return due is None

    def settle(self) -> None:
        self.last_write = time.monotonic()
        for _ in polls("the cluster to settle"):
            if self.advance() and time.monotonic() - self.last_write > SETTLED_SECONDS and self.is_idle():
                return

    def pass_time(self, seconds: int) -> None:
        end = time.monotonic() + seconds
        for _ in polls("the time to pass", float("inf")):
            if time.monotonic() >= end:
                return
            self.advance()


@contextmanager
def new_cluster() -> Iterator[Cluster]:
    with control_plane() as plane:
        yield Cluster(plane)
