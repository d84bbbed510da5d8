"""Random scenarios: one workload, and a run of things that a user does to it. The seed decides all of it.

Every command is followed by `sim settle`, so that no outcome hangs on who is quicker. A rollout is held half-way by an
image that never turns ready, by `minReadySeconds`, or by pausing the kubelets or the scheduler.
"""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeVar

from .transcript import Entry

Option = TypeVar("Option")
Action = Callable[[], None]
# Longer than any scenario runs, so that no pod ever becomes available.
AN_HOUR = 3600
IMAGE = "IMAGE:.spec.containers[0].image"
POD_STATE = "PHASE:.status.phase,READY:.status.containerStatuses[0].ready,GRACE:.metadata.deletionGracePeriodSeconds"


def columns(prefix: str, **fields: str) -> str:
    return ",".join(f"{title}:{prefix}{field}" for title, field in fields.items())


def heredoc(verb: str, version: str, kind: str, name: str, spec: dict[str, object]) -> str:
    head = [f"apiVersion: {version}", f"kind: {kind}", f"metadata: {{name: {name}}}", "spec:"]
    fields = [f"  {key}: {json.dumps(value)}" for key, value in spec.items()]
    return "\n".join([f"kubectl {verb} -f - <<'EOF'", *head, *fields, "EOF"])


class Scenario(ABC):
    kind: str
    name: str
    creating_verb = "create"

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.target = f"{self.kind.lower()}/{self.name}"
        self.commands: list[str] = []
        self.images = ["app:1"]
        self.broken_images: list[str] = []
        self.held: str | None = None
        self.has_restarted = False
        self.spec: dict[str, object] = {}

    def pick(self, options: Sequence[Option]) -> Option:
        # Of `Random`'s methods, only this one is promised to give the same numbers in every Python.
        return options[int(self.dice.random() * len(options))]

    def chance(self, percent: int) -> bool:
        return self.pick(range(100)) < percent

    @abstractmethod
    def first_spec(self) -> dict[str, object]: ...

    @abstractmethod
    def strategy(self) -> dict[str, object]:
        """The part of the spec that says how pods are replaced. `None` clears a field in a patch."""

    @abstractmethod
    def own_actions(self) -> list[Action]: ...

    @abstractmethod
    def views(self) -> list[str]:
        """The commands that show its state."""

    def extra_actions(self) -> list[Action]:
        return []

    def extra_views(self) -> list[str]:
        return []

    def write(self) -> list[str]:
        self.create()
        actions = [self.update] * 4 + [self.undo] * 3 + [self.hold_or_go_on] * 3 + self.own_actions()
        actions += [self.undo_to_revision, self.restart, self.mend_image, self.change_strategy, self.rare_action]
        actions += self.extra_actions()
        # The first rollout is always held up, so that what follows begins in the middle of one.
        if self.chance(50):
            self.hold_or_go_on()
        self.do(f"kubectl set image {self.target} main={self.next_image(broken_percent=30 if self.held else 100)}")
        for _ in range(self.pick(range(4, 9))):
            self.pick(actions)()
        if self.held:
            self.release()
        self.commands.append(f"kubectl rollout history {self.target}")
        self.commands.append(f"kubectl rollout status {self.target} --watch=false")
        return self.commands

    def do(self, *commands: str) -> None:
        self.commands += [*commands, "sim settle", *self.views(), *self.extra_views()]

    def patch(self, spec: dict[str, object]) -> None:
        self.do(f"kubectl patch {self.target} -p '{json.dumps({'spec': spec})}'")

    def create(self) -> None:
        spec = self.first_spec() | {key: value for key, value in self.strategy().items() if self.chance(85)}
        if self.chance(25):
            spec["revisionHistoryLimit"] = self.pick([0, 1, 2])
        if self.chance(10):
            self.break_image(self.images[0])
        self.spec = spec
        self.do(heredoc(self.creating_verb, "apps/v1", self.kind, self.name, self.spec_with(self.images[0])))

    def spec_with(self, image: str) -> dict[str, object]:
        labels, containers = {"app": self.name}, [{"name": "main", "image": image}]
        template = {"metadata": {"labels": labels}, "spec": {"containers": containers}}
        return self.spec | {"selector": {"matchLabels": labels}, "template": template}

    def next_image(self, broken_percent: int = 50) -> str:
        if len(self.images) > 1 and self.chance(20):
            return self.pick(self.images)
        image = f"app:{len(self.images) + 1}"
        self.images.append(image)
        if self.chance(broken_percent):
            self.break_image(image)
        return image

    def break_image(self, image: str) -> None:
        self.broken_images.append(image)
        self.commands.append(f"sim image {image} {self.pick(['missing', 'unready'])}")

    def update(self) -> None:
        self.do(f"kubectl set image {self.target} main={self.next_image()}")

    def undo(self) -> None:
        self.do(f"kubectl rollout undo {self.target}")

    def undo_to_revision(self) -> None:
        self.do(f"kubectl rollout undo {self.target} --to-revision={self.pick([1, 1, 2, 3])}")

    def restart(self) -> None:
        # Whether a second restart is refused depends on the clock.
        if self.has_restarted:
            return self.update()
        self.has_restarted = True
        self.do(f"kubectl rollout restart {self.target}")

    def mend_image(self) -> None:
        if not self.broken_images:
            return self.update()
        self.do(f"sim image {self.broken_images.pop()} ok")

    def change_strategy(self) -> None:
        self.patch(self.strategy())

    def rare_action(self) -> None:
        match self.pick(range(4)):
            case 0:
                self.patch({"minReadySeconds": AN_HOUR})
                self.update()
                self.patch({"minReadySeconds": 0})
            case 1:
                self.patch({"revisionHistoryLimit": self.pick([0, 1])})
            case 2:
                self.do(f"kubectl annotate {self.target} --overwrite kubernetes.io/change-cause=c{len(self.images)}")
            case _:
                self.do(
                    f"kubectl delete pods -l app={self.name} --field-selector=status.phase=Pending --wait=false | wc -l"
                )

    def hold_or_go_on(self) -> None:
        if not self.held:
            self.held = self.pick(["kubelet", "kubelet", "scheduler"])
            self.commands.append(f"sim pause {self.held}")
        elif self.chance(30):
            self.release()
        else:
            # One wave: the pods that have a node move, and those that this brings forth must wait.
            other = "scheduler" if self.held == "kubelet" else "kubelet"
            self.do(f"sim pause {other}", f"sim resume {self.held}")
            self.do(f"sim pause {self.held}", f"sim resume {other}")

    def release(self) -> None:
        self.do(f"sim resume {self.held}")
        self.held = None

    def count_pods(self) -> str:
        return f"kubectl get pods --no-headers -o 'custom-columns={IMAGE},{POD_STATE}' | sort | uniq -c"

    def list_revisions(self) -> str:
        fields = columns(".", REVISION="revision", IMAGE="data.spec.template.spec.containers[0].image")
        return f"kubectl get controllerrevisions --sort-by=.revision -o 'custom-columns={fields}'"

    def show_status(self, **fields: str) -> str:
        return f"kubectl get {self.target} -o custom-columns={columns('.status.', SEEN='observedGeneration', **fields)}"


class Deployment(Scenario):
    kind, name = "Deployment", "web"
    is_paused = False

    def first_spec(self) -> dict[str, object]:
        return {"replicas": self.pick([1, 2, 3, 4, 5, 6, 7, 10])}

    def strategy(self) -> dict[str, object]:
        if self.chance(20):
            return {"strategy": {"type": "Recreate", "rollingUpdate": None}}
        surge = self.pick([0, 0, 1, 2, 3, "10%", "25%", "50%", "100%"])
        unavailable = self.pick([1, 2, 3, "10%", "25%", "50%", "100%"] + ([0, 0, 0] if surge else []))
        return {
            "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
        }

    def own_actions(self) -> list[Action]:
        return [self.scale] * 5 + [self.pause_or_resume] * 3 + [self.update_and_scale]

    def size(self) -> int:
        return self.pick([0, 1, 2, 3, 4, 5, 6, 8, 9, 12])

    def scale(self) -> None:
        self.do(f"kubectl scale {self.target} --replicas={self.size()}")

    def update_and_scale(self) -> None:
        containers = [{"name": "main", "image": self.next_image()}]
        self.patch({"replicas": self.size(), "template": {"spec": {"containers": containers}}})

    def pause_or_resume(self) -> None:
        self.is_paused = not self.is_paused
        self.do(f"kubectl rollout {'pause' if self.is_paused else 'resume'} {self.target}")
        if self.is_paused and self.chance(70):
            self.pick([self.scale, self.scale, self.update])()
            if self.chance(70):
                self.pause_or_resume()

    def views(self) -> list[str]:
        note = r".metadata.annotations.deployment\.kubernetes\.io/"
        notes = columns(note, REVISION="revision", FOR="desired-replicas", MAX="max-replicas")
        sizes = columns(".", SIZE="spec.replicas", AVAILABLE="status.availableReplicas")
        sets = f"{notes},{sizes},IMAGE:.spec.template.spec.containers[0].image"
        counts = " ".join(
            f"{field}={{.status.{field}}}"
            for field in ["observedGeneration", "replicas"]
            + [f"{which}Replicas" for which in ("updated", "ready", "available", "unavailable")]
        )
        conditions = r'{range .status.conditions[*]}{.type}={.status} {.reason}{"\n"}{end}'
        return [
            "sim scaling",
            f"kubectl get rs --sort-by='{note}revision' -o 'custom-columns={sets}'",
            rf"""kubectl get {self.target} -o jsonpath='{counts}{{"\n"}}{conditions}' | sort""",
            self.count_pods(),
        ]


class StatefulSet(Scenario):
    kind, name = "StatefulSet", "db"

    def first_spec(self) -> dict[str, object]:
        policy = self.pick(["OrderedReady", "OrderedReady", "Parallel"])
        spec: dict[str, object] = {"replicas": self.pick(range(1, 6)), "podManagementPolicy": policy}
        return spec | ({"ordinals": {"start": self.pick([1, 2])}} if self.chance(15) else {})

    def strategy(self) -> dict[str, object]:
        if self.chance(20):
            return {"updateStrategy": {"type": "OnDelete", "rollingUpdate": None}}
        rolling = None if self.chance(20) else {"partition": self.pick([0, 0, 0, 1, 2, 3, 6])}
        return {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": rolling}}

    def own_actions(self) -> list[Action]:
        return [self.scale] * 4 + [self.delete_pod] * 3 + [self.change_strategy]

    def scale(self) -> None:
        self.do(f"kubectl scale {self.target} --replicas={self.pick(range(7))}")

    def delete_pod(self) -> None:
        self.do(f"kubectl delete pod {self.name}-{self.pick([0, 0, 1, 1, 2, 3])} --wait=false")

    def views(self) -> list[str]:
        counts = {which.upper(): f"{which}Replicas" for which in ("ready", "available", "current", "updated")}
        return [
            self.show_status(PODS="replicas", **counts),
            self.list_revisions(),
            f"kubectl get pods -o 'custom-columns=NAME:.metadata.name,{IMAGE},{POD_STATE}'",
        ]


class DaemonSet(Scenario):
    kind, name = "DaemonSet", "agent"
    nodes = 3

    def create(self) -> None:
        self.nodes = self.pick([1, 2, 3, 3, 4, 5, 7])
        self.commands.append(f"sim nodes {self.nodes}")
        super().create()
        if self.chance(20):
            self.do("kubectl taint node node-1 busy=yes:NoSchedule")

    def first_spec(self) -> dict[str, object]:
        return {}

    def strategy(self) -> dict[str, object]:
        if self.chance(15):
            return {"updateStrategy": {"type": "OnDelete", "rollingUpdate": None}}
        limit = self.pick([1, 1, 2, 3, "10%", "50%", "100%"])
        rolling = (
            {"maxSurge": limit, "maxUnavailable": 0} if self.chance(45) else {"maxSurge": 0, "maxUnavailable": limit}
        )
        return {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": rolling}}

    def own_actions(self) -> list[Action]:
        return [self.add_nodes] * 2 + [self.change_strategy, self.narrow]

    def narrow(self) -> None:
        self.patch({"template": {"spec": {"nodeSelector": {"kubernetes.io/hostname": f"node-{self.pick([1, 2])}"}}}})

    def add_nodes(self) -> None:
        # None is taken away: which nodes a rollout has reached is chance, on a real cluster.
        self.nodes += self.pick([1, 2])
        self.do(f"sim nodes {self.nodes}")

    def views(self) -> list[str]:
        scheduled = {which.upper(): f"{which}NumberScheduled" for which in ("desired", "current", "updated")}
        counts = {which.upper(): f"number{which}" for which in ("Ready", "Available", "Unavailable")}
        return [self.show_status(**scheduled, **counts), self.list_revisions(), self.count_pods()]


KINDS: list[Callable[[int], Scenario]] = [Deployment, StatefulSet, Deployment, DaemonSet]


def generate(seed: int, kinds: Sequence[Callable[[int], Scenario]] = KINDS) -> list[Entry]:
    scenario = kinds[seed % len(kinds)](seed)
    entries = [Entry(command) for command in scenario.write()]
    entries[0].comments.append(f"## The {scenario.kind} scenario of seed {seed}.")
    return entries
