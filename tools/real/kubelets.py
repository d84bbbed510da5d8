"""Stands in for the kubelets: it registers nodes, keeps them alive, and writes the status of pods. Nothing runs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address

from .client import Client, Json, Refused
from .control_plane import VERSION
from .pods import Move, has_ended, next_move, status_after, timestamp

NODES = "/api/v1/nodes"
HEARTBEAT_SECONDS = 10
FIRST_ADDRESS = IPv4Address("10.244.0.2")


@contextmanager
def unless_deleted() -> Iterator[None]:
    """A command may delete or replace an object just before its kubelet writes to it."""
    try:
        yield
    except Refused as refusal:
        if refusal.status not in (404, 409):
            raise


def node_status() -> Json:
    resources = {"cpu": "4", "memory": "8Gi", "pods": "110"}
    return {
        "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "lastHeartbeatTime": timestamp()}],
        "capacity": resources,
        "allocatable": resources,
        "nodeInfo": {"kubeletVersion": VERSION},
    }


class Kubelets:
    def __init__(self, api: Client) -> None:
        self.api = api
        self.is_paused = False
        self.images: dict[str, str] = {}
        self.silent_nodes: set[str] = set()
        self.last_heartbeat = time.monotonic()
        self.pods: list[Json] = []
        self.nodes: list[str] = []
        # Each pod's place by age, by UID. A creationTimestamp has only whole seconds.
        self.seniority: dict[str, int] = {}

    def set_node_count(self, count: int) -> None:
        self.look()
        wanted = [f"node-{number + 1}" for number in range(count)]
        for name in set(self.nodes).difference(wanted):
            self.api.send("DELETE", f"{NODES}/{name}")
        for name in (name for name in wanted if name not in self.nodes):
            labels = {"kubernetes.io/arch": "amd64", "kubernetes.io/hostname": name, "kubernetes.io/os": "linux"}
            self.api.send("POST", NODES, {"metadata": {"name": name, "labels": labels}, "status": node_status()})
        self.nodes = wanted

    def send_heartbeats(self) -> None:
        self.last_heartbeat = time.monotonic()
        for name in set(self.nodes) - self.silent_nodes:
            with unless_deleted():
                self.api.send("PATCH", f"{NODES}/{name}/status", {"status": node_status()})

    def keep_nodes_alive(self) -> None:
        if time.monotonic() - self.last_heartbeat > HEARTBEAT_SECONDS:
            self.send_heartbeats()

    def look(self) -> None:
        def order_of_creation(pod: Json) -> tuple[int, int]:
            metadata = pod["metadata"]
            ordinal = metadata.get("labels", {}).get("apps.kubernetes.io/pod-index", 0)
            return int(ordinal), int(metadata["resourceVersion"])

        self.nodes = [node["metadata"]["name"] for node in self.api.items(NODES)]
        self.pods = self.api.items("/api/v1/pods")
        for pod in sorted(self.pods, key=order_of_creation):
            self.seniority.setdefault(pod["metadata"]["uid"], len(self.seniority))

    def has_unseen_pods(self) -> bool:
        """Whether there is a pod that the scheduler has neither placed nor turned down."""
        return any(
            "nodeName" not in pod["spec"]
            and "conditions" not in pod["status"]
            and pod["spec"]["schedulerName"] == "default-scheduler"
            and "deletionTimestamp" not in pod["metadata"]
            for pod in self.pods
        )

    def due(self) -> tuple[Json, Move] | None:
        """The one pod that moves next, as of the last look."""
        working = set() if self.is_paused else set(self.nodes) - self.silent_nodes
        pods = [pod for pod in self.pods if pod["spec"].get("nodeName") in working]
        moves = [(pod, move) for pod in pods if (move := next_move(pod, self.images))]
        return min(moves, key=lambda due: (due[1].rank, self.seniority[due[0]["metadata"]["uid"]]), default=None)

    def carry_out(self, pod: Json, move: Move) -> None:
        namespace, name, uid = (pod["metadata"][field] for field in ("namespace", "name", "uid"))
        path = f"/api/v1/namespaces/{namespace}/pods/{name}"
        with unless_deleted():
            if not has_ended(pod):
                status = status_after(pod, move, str(FIRST_ADDRESS + self.seniority[uid]))
                unchanged = {"resourceVersion": pod["metadata"]["resourceVersion"]}
                self.api.send("PATCH", f"{path}/status", {"metadata": unchanged, "status": status})
            if move is Move.STOP:
                self.api.send("DELETE", path, {"gracePeriodSeconds": 0, "preconditions": {"uid": uid}})
