"""`sim scaling`, read from etcd's history of the ReplicaSets."""

from .client import Client

MARKERS = "/apis/apps/v1/namespaces/kube-public/replicasets"
LABELS = {"app": "end-of-history"}
MARKER = {
    "metadata": {"name": "end-of-history"},
    "spec": {
        "replicas": 0,
        "selector": {"matchLabels": LABELS},
        "template": {"metadata": {"labels": LABELS}, "spec": {"containers": [{"name": "none", "image": "none"}]}},
    },
}


class ScalingLog:
    def __init__(self, api: Client) -> None:
        self.api = api
        self.read_up_to = api.revision()
        self.sizes: dict[str, int] = {}

    def take(self) -> list[str]:
        # A watch does not say when it has caught up, so a short-lived ReplicaSet marks the present.
        end = int(self.api.send("POST", MARKERS, MARKER)["metadata"]["resourceVersion"])
        self.api.send("DELETE", f"{MARKERS}/end-of-history")
        lines = []
        for replica_set in self.api.changes("/apis/apps/v1/replicasets", after=self.read_up_to):
            metadata, size = replica_set["metadata"], replica_set["spec"]["replicas"]
            if int(metadata["resourceVersion"]) >= end:
                break
            was, self.sizes[metadata["uid"]] = self.sizes.get(metadata["uid"], 0), size
            revision = metadata.get("annotations", {}).get("deployment.kubernetes.io/revision")
            if size != was and revision and (owners := metadata.get("ownerReferences")):
                lines.append(f"{owners[0]['name']} revision {revision}: {was} -> {size}")
        self.read_up_to = end
        return lines
