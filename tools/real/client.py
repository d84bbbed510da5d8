"""Requests to a control plane's own ports."""

import http.client
import json
import ssl
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from .running import Failure

Json = dict[str, Any]
LOOPBACK = "127.0.0.1"
# The servers hang up on a connection after 90 idle seconds.
MOST_IDLE_SECONDS = 30


class Refused(Failure):
    def __init__(self, request: str, status: int, body: str) -> None:
        super().__init__(f"{request} was answered with {status}: {body}")
        self.status = status


class Client:
    def __init__(self, port: int, certificate: Path, token: str = "") -> None:
        self.port = port
        self.trust = ssl.create_default_context(cafile=certificate)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.connection, self.last_used = self.connect(), time.monotonic()

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(LOOPBACK, self.port, context=self.trust, timeout=60)

    def text(self, method: str, path: str, body: Json | None = None) -> str:
        form = "strategic-merge-patch+json" if method == "PATCH" else "json"
        headers = self.headers | {"Content-Type": f"application/{form}"}
        if time.monotonic() - self.last_used > MOST_IDLE_SECONDS:
            self.connection.close()
        self.last_used = time.monotonic()
        try:
            self.connection.request(method, path, None if body is None else json.dumps(body).encode(), headers)
            response = self.connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            raise Failure(f"{method} {path} failed: {error}") from error
        if response.status >= 300:
            raise Refused(f"{method} {path}", response.status, text)
        return text

    def send(self, method: str, path: str, body: Json | None = None) -> Json:
        answer: Json = json.loads(self.text(method, path, body))
        return answer

    def answers(self, path: str) -> bool:
        try:
            self.text("GET", path)
        except Failure:
            return False
        return True

    def items(self, path: str) -> list[Json]:
        items: list[Json] = self.send("GET", path)["items"]
        return items

    def revision(self) -> int:
        """etcd's count of all writes. Any list carries it, so this asks for one that is empty."""
        return int(self.send("GET", "/api/v1/namespaces/kube-public/podtemplates")["metadata"]["resourceVersion"])

    def changes(self, path: str, after: int) -> Iterator[Json]:
        """Each state that an object under `path` has had since that revision, and then those to come."""
        with closing(self.connect()) as connection:
            connection.request("GET", f"{path}?watch=true&resourceVersion={after}", headers=self.headers)
            for line in connection.getresponse():
                change = json.loads(line)
                if change.get("type", "ERROR") == "ERROR":
                    raise Failure(f"the watch on {path} failed: {change}")
                yield change["object"]
        raise Failure(f"the watch on {path} ended early")
