"""What a kubelet would do to a pod next, and the status that it would then report."""

from datetime import UTC, datetime
from enum import Enum, auto

from .client import Json

IMAGE_BEHAVIOURS = ("ok", "missing", "unready", "crash", "forever")


class Move(Enum):
    STOP = auto()
    FAIL_TO_PULL = auto()
    START_UNREADY = auto()
    TURN_READY = auto()
    SUCCEED = auto()
    FAIL = auto()

    @property
    def rank(self) -> int:
        """Stopping pods go first, then starting ones, then finishing ones."""
        return 0 if self is Move.STOP else 2 if self in (Move.SUCCEED, Move.FAIL) else 1


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def has_ended(pod: Json) -> bool:
    return pod["status"]["phase"] in ("Succeeded", "Failed")


def next_move(pod: Json, images: dict[str, str]) -> Move | None:
    if "deletionTimestamp" in pod["metadata"]:
        # With no grace period left, only a finalizer holds it.
        return Move.STOP if pod["metadata"].get("deletionGracePeriodSeconds") else None
    if has_ended(pod):
        return None
    status, behaviours = pod["status"], [images.get(each["image"]) for each in pod["spec"]["containers"]]
    if status["phase"] == "Pending":
        if "missing" in behaviours:
            return None if "containerStatuses" in status else Move.FAIL_TO_PULL
        return Move.START_UNREADY if "unready" in behaviours else Move.TURN_READY
    if pod["spec"]["restartPolicy"] != "Always" and "forever" not in behaviours:
        return Move.FAIL if "crash" in behaviours else Move.SUCCEED
    is_ready = ("Ready", "True") in [(each["type"], each["status"]) for each in status["conditions"]]
    return None if is_ready or "unready" in behaviours else Move.TURN_READY


def status_after(pod: Json, move: Move, address: str) -> Json:
    now = timestamp()
    if move is Move.STOP:
        # A server exits cleanly when it is told to. Anything else is cut short.
        is_server = pod["status"]["phase"] == "Running" and pod["spec"]["restartPolicy"] == "Always"
        move = Move.SUCCEED if is_server else Move.FAIL
    completed = {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now}
    state: Json
    match move:
        case Move.FAIL_TO_PULL:
            phase, state = "Pending", {"waiting": {"reason": "ImagePullBackOff"}}
        case Move.SUCCEED:
            phase, state = "Succeeded", {"terminated": completed}
        case Move.FAIL:
            phase, state = "Failed", {"terminated": completed | {"exitCode": 1, "reason": "Error"}}
        case _:
            phase, state = "Running", {"running": {"startedAt": now}}
    is_ready = move is Move.TURN_READY
    truths = [("Initialized", True), ("ContainersReady", is_ready), ("Ready", is_ready)]
    inits, mains = pod["spec"].get("initContainers", []), pod["spec"]["containers"]
    return {
        "phase": phase,
        "conditions": [{"type": name, "status": str(truth), "lastTransitionTime": now} for name, truth in truths],
        "initContainerStatuses": [container_status(each, {"terminated": completed}, True) for each in inits],
        "containerStatuses": [container_status(each, state, is_ready) for each in mains],
        "startTime": pod["status"].get("startTime", now),
        "podIP": address,
        "podIPs": [{"ip": address}],
    }


def container_status(container: Json, state: Json, is_ready: bool) -> Json:
    identity = {"name": container["name"], "image": container["image"], "imageID": ""}
    return identity | {"state": state, "started": "running" in state, "ready": is_ready, "restartCount": 0}
