"""Writes src/schema/fields.txt and static/explain.txt from the API server that kubectl points at.

usage: python3 tools/schema.py

OpenAPI gives neither the order of a Go struct's fields nor which are pointers, which decides whether `false` or `0`
is printed back. So the script also sends sample workloads through kubectl's own decoder and notes what comes out.
"""

import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
SCALARS = {"Quantity": "q", "IntOrString": "x", "Time": "t", "MicroTime": "t"}
OPAQUE = {"RawExtension", "FieldsV1", "JSON", "JSONSchemaProps"}
ZEROS: Json = {"s": "", "i": 0, "l": 0, "b": False}
FILLED: Json = {"s": "a", "i": 1, "l": 1, "b": True, "q": "1", "x": 1, "t": "2026-01-01T00:00:00Z"}
FILLED |= {"[s": ["a"], "{s": {"a": "a"}, "{q": {"cpu": "2"}}
PROBED = ["Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "ReplicationController"]
# Their kinds are stored without a field check, which keeps the table small.
UNCHECKED = ("resource.k8s.io", "flowcontrol", "authentication", "authorization.k8s.io", "events.k8s.io")


def kubectl(*arguments: str, given: Json | None = None) -> Json:
    done = subprocess.run(
        ["kubectl", *arguments], input=json.dumps(given), stdout=subprocess.PIPE, text=True, check=True
    )
    result: Json = json.loads(done.stdout)
    return result


def short(full_name: str) -> str:
    return full_name.rsplit(".", 1)[-1]


def target(field: Json) -> str:
    reference: str = field.get("allOf", [field])[0].get("$ref", "")
    return reference.rsplit("/", 1)[-1]


class Table:
    def __init__(self) -> None:
        self.schemas: Json = {}
        self.kinds: dict[str, str] = {}
        self.reached: list[str] = []
        self.probed: dict[str, list[str]] = {}
        self.keeps_zero: set[tuple[str, str]] = set()
        self.always: set[tuple[str, str]] = set()
        for group in kubectl("get", "--raw", "/apis")["groups"] + [{"preferredVersion": {"groupVersion": "v1"}}]:
            version = group["preferredVersion"]["groupVersion"]
            if not version.startswith(UNCHECKED):
                self.add_group(version)
        for full_name in self.kinds.values():
            self.reach(full_name)
        self.uses = Counter(map(short, self.reached))

    def add_group(self, version: str) -> None:
        path = "api/v1" if version == "v1" else f"apis/{version}"
        schemas = kubectl("get", "--raw", f"/openapi/v3/{path}")["components"]["schemas"]
        self.schemas.update(schemas)
        served = kubectl("get", "--raw", f"/{path}")["resources"]
        stored = {each["kind"] for each in served if "update" in each["verbs"] and "/" not in each["name"]}
        for full_name, schema in schemas.items():
            if short(full_name) in stored and "x-kubernetes-group-version-kind" in schema:
                self.kinds[short(full_name)] = full_name

    def fields(self, full_name: str) -> Json:
        found: Json = self.schemas[full_name].get("properties", {})
        return found

    def reach(self, full_name: str) -> None:
        if not full_name or full_name in self.reached or short(full_name) in {*SCALARS, *OPAQUE}:
            return
        self.reached.append(full_name)
        for field in self.fields(full_name).values():
            while inner := field.get("items") or field.get("additionalProperties"):
                field = inner
            self.reach(target(field))

    def name(self, full_name: str) -> str:
        unique = self.uses[short(full_name)] == 1 or full_name in self.kinds.values()
        return short(full_name) if unique else f"{short(full_name)}@{full_name.split('.')[-3]}"

    def shape(self, field: Json) -> str:
        if full_name := target(field):
            return "a" if short(full_name) in OPAQUE else SCALARS.get(short(full_name)) or self.name(full_name)
        if "items" in field:
            return "[" + self.shape(field["items"])
        if "additionalProperties" in field:
            return "{" + self.shape(field["additionalProperties"])
        by_format = {"int32": "i", "int64": "l", "byte": "y"}
        return by_format.get(field.get("format", "")) or {"string": "s", "boolean": "b"}.get(field["type"], "a")

    def sample(self, full_name: str, scalars: Json) -> Json:
        """Every nested struct, with the given value for each shape of scalar."""
        made: Json = {}
        for name, field in self.fields(full_name).items():
            if target(field) in self.reached:
                made[name] = self.sample(target(field), scalars)
            elif target(field.get("items", {})) in self.reached:
                made[name] = [self.sample(target(field["items"]), scalars)]
                if key := field.get("x-kubernetes-patch-merge-key"):
                    made[name][0][key] = 1 if key == "containerPort" else "key"
            elif self.shape(field) in scalars:
                made[name] = scalars[self.shape(field)]
        return made

    def note(self, full_name: str, printed: Json, survivors: set[tuple[str, str]]) -> None:
        self.probed[full_name] = max(self.probed.get(full_name, []), list(printed), key=len)
        for name, field in self.fields(full_name).items():
            value = printed.get(name)
            if target(field) in self.reached and value is not None:
                self.note(target(field), value, survivors)
            elif target(field.get("items", {})) in self.reached and value:
                self.note(target(field["items"]), value[0], survivors)
            elif value in ("", 0, "0"):
                survivors.add((full_name, name))

    def probe(self, kind: str) -> None:
        full_name = self.kinds[kind]
        identity = self.schemas[full_name]["x-kubernetes-group-version-kind"][0]
        version = f"{identity['group']}/{identity['version']}".lstrip("/")
        for scalars, survivors in [(ZEROS, self.keeps_zero), ({}, self.always), (FILLED, set())]:
            given = {**self.sample(full_name, scalars), "apiVersion": version, "kind": kind}
            printed = kubectl("set", "resources", "--local", "-f", "-", "-o", "json", "--limits=cpu=1", given=given)
            self.note(full_name, printed, survivors)

    def describe(self, full_name: str, name: str, field: Json) -> str:
        shape, strategy = self.shape(field), field.get("x-kubernetes-patch-strategy", "")
        required = name in self.schemas[full_name].get("required", [])
        if full_name in self.probed:
            always, keeps_zero = (full_name, name) in self.always, (full_name, name) in self.keeps_zero
        else:
            always, keeps_zero = False, shape in ("i", "l", "b")
        always = always or field.get("default") == {} or (required and field.get("default") in ("", 0))
        marks = {"!": required, "=": always, "0": keeps_zero and not always, "^": "retainKeys" in strategy}
        flags = "".join(mark for mark, holds in marks.items() if holds) + "+" * ("merge" in strategy)
        choices = ",".join(field.get("enum", []))
        return ":".join([name, shape, flags, field.get("x-kubernetes-patch-merge-key", ""), choices]).rstrip(":")


def main() -> None:
    table = Table()
    for kind in PROBED:
        table.probe(kind)
    rows, texts = [], []
    for full_name in sorted(table.reached, key=table.name):
        order = table.probed.get(full_name, ["kind", "apiVersion", "metadata"])
        fields = sorted(table.fields(full_name).items(), key=lambda field: [*order, field[0]].index(field[0]))
        rows.append(" ".join([table.name(full_name), *(table.describe(full_name, *field) for field in fields)]))
        for name, described in [("", table.schemas[full_name]), *fields]:
            texts.append(f"{table.name(full_name)}.{name} {json.dumps(described.get('description', ''))}")
    (ROOT / "src/schema/fields.txt").write_text("\n".join(rows) + "\n")
    (ROOT / "static/explain.txt").write_text("\n".join(texts) + "\n")


if __name__ == "__main__":
    main()
