"""Scenarios under policies: quotas, LimitRanges, priorities and server-side apply join the actions of any workload."""

import json
import random
from collections.abc import Callable

from .generator import Action, DaemonSet, Deployment, Scenario, StatefulSet, heredoc

MANAGERS = r'{range .metadata.managedFields[*]}{.manager} {.operation} {.subresource}{"\n"}{end}'
ADMITTED = "CLASS:.spec.priorityClassName,PRIORITY:.spec.priority,CPU:.spec.containers[0].resources.requests.cpu"


def limit_range(name: str, limits: dict[str, object]) -> str:
    return heredoc("create", "v1", "LimitRange", name, {"limits": [limits]})


class UnderPolicies(Scenario):
    """Each policy comes before the first pod. Otherwise pods would differ, and chance would pick which of them goes."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.dice = random.Random(-seed)
        self.has_quota, self.has_priorities, self.is_applied = (self.chance(50) for _ in range(3))
        self.has_defaults = self.has_priorities or self.chance(40)
        self.has_intruder = False
        self.nudges = 0
        if self.is_applied:
            self.creating_verb = "apply --server-side"

    def create(self) -> None:
        setup = ["sim nodes 1"] if self.has_priorities else []
        if self.has_priorities:
            usual = "--global-default" if self.chance(50) else "--preemption-policy=Never"
            setup += [f"kubectl create priorityclass usual --value=10 {usual}"]
            setup += ["kubectl create priorityclass urgent --value=1000"]
        if self.has_defaults:
            defaults = {"defaultRequest": {"cpu": self.pick(["50m", "100m"])}, "default": {"memory": "64Mi"}}
            setup.append(limit_range("defaults", {"type": "Container", **defaults}))
        if self.has_quota:
            setup.append("kubectl create quota team --hard=pods=60" + ",requests.cpu=20" * self.has_defaults)
        for command in setup:
            self.commands += [command, "sim settle"]
        super().create()

    def extra_actions(self) -> list[Action]:
        actions: list[Action] = [self.refuse_by_limit_range] * 2
        actions += [self.refuse_by_quota] * 4 * self.has_quota + [self.apply] * 7 * self.is_applied
        # Which revision a DaemonSet has on one node of several is chance.
        return actions + [self.intrude_or_leave] * 6 * (self.has_priorities and self.kind != "DaemonSet")

    def extra_views(self) -> list[str]:
        views = [f"kubectl get pods --no-headers -o 'custom-columns={ADMITTED}' | sort | uniq -c"] * self.has_defaults
        views += ["""kubectl get quota team -o jsonpath='{.status.used}{"\\n"}'"""] * self.has_quota
        managers = f"kubectl get {self.target} --show-managed-fields -o jsonpath='{MANAGERS}' | sort"
        return views + [managers] * self.is_applied

    def refuse_pods(self, begin: str, end: str) -> None:
        self.commands += [begin, "sim settle"]
        self.pick([self.update, self.update, self.undo, *self.own_actions()[:1]])()
        # A refused controller tries again after a back-off in real time. A change to its object makes it try now.
        self.nudges += 1
        owners = "replicasets" if self.kind == "Deployment" else self.kind.lower()
        self.commands += [end, "sim settle"]
        self.do(f"kubectl label {owners} --all --overwrite nudge={self.nudges} | wc -l")

    def refuse_by_quota(self) -> None:
        self.refuse_pods(
            *(f"kubectl patch quota team -p '{json.dumps({'spec': {'hard': {'pods': n}}})}'" for n in (0, 60))
        )

    def refuse_by_limit_range(self) -> None:
        self.refuse_pods(limit_range("floor", {"type": "Pod", "min": {"memory": "1Gi"}}), "kubectl delete limits floor")

    def apply(self) -> None:
        left_out = self.pick(["", "", "replicas", "revisionHistoryLimit"])
        spec = {key: value for key, value in self.spec_with(self.next_image()).items() if key != left_out}
        flags = self.pick(["", " --force-conflicts", " --force-conflicts", " --field-manager=other"])
        self.do(heredoc(f"apply --server-side{flags}", "apps/v1", self.kind, self.name, spec))

    def intrude_or_leave(self) -> None:
        """A pod that needs all of the only node preempts every other."""
        self.has_intruder = not self.has_intruder
        container = {"name": "main", "image": "urgent:1", "resources": {"requests": {"cpu": 4}}}
        spec: dict[str, object] = {"priorityClassName": "urgent", "containers": [container]}
        leave = "kubectl delete pod intruder --wait=false"
        self.do(heredoc("create", "v1", "Pod", "intruder", spec) if self.has_intruder else leave)


class DeploymentUnderPolicies(UnderPolicies, Deployment):
    pass


class StatefulSetUnderPolicies(UnderPolicies, StatefulSet):
    pass


class DaemonSetUnderPolicies(UnderPolicies, DaemonSet):
    pass


KINDS: list[Callable[[int], Scenario]] = [
    DeploymentUnderPolicies,
    StatefulSetUnderPolicies,
    DeploymentUnderPolicies,
    DaemonSetUnderPolicies,
]
