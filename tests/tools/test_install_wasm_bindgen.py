"""The installer takes a prebuilt wasm-bindgen from a mirror on loopback, and compiles only if that gives none."""

import io
import os
import subprocess
import tarfile
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

VERSION = "0.2.130"
PROGRAMS = ["wasm-bindgen", "wasm-bindgen-test-runner"]


def archive(folder: str, version: str) -> bytes:
    script = f"#!/bin/sh\necho wasm-bindgen {version}\n".encode()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for program in PROGRAMS:
            member = tarfile.TarInfo(f"{folder}/{program}")
            member.size = len(script)
            member.mode = 0o755
            tar.addfile(member, io.BytesIO(script))
    return packed.getvalue()


def install(status: int, version: str | None) -> tuple[list[str], str]:
    """The programs that were installed, and what Cargo was asked. With no version, the mirror answers with HTML."""

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(status)
            self.end_headers()
            folder = Path(self.path).name.removesuffix(".tar.gz")
            self.wfile.write(archive(folder, version) if version else b"<html>Sign in</html>")

        def log_message(self, format: str, *args: object) -> None:
            pass

    with tempfile.TemporaryDirectory() as scratch, HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever).start()
        cargo = Path(scratch, "cargo")
        cargo.write_text('#!/bin/sh\necho "$@"\n')
        cargo.chmod(0o755)
        environment = {
            "PATH": f"{scratch}:{os.environ['PATH']}",
            "WASM_BINDGEN_RELEASES": f"http://127.0.0.1:{server.server_port}",
        }
        try:
            command = ["tools/build/install-wasm-bindgen.sh", VERSION, f"{scratch}/root"]
            done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        finally:
            server.shutdown()
        return sorted(path.name for path in Path(scratch).glob("root/bin/*")), done.stdout


class Installing(unittest.TestCase):
    def test_a_prebuilt_one_needs_no_cargo(self) -> None:
        self.assertEqual(install(200, VERSION), (PROGRAMS, ""))

    def test_it_is_compiled_after_an_error_a_web_page_or_another_version(self) -> None:
        for status, version in [(404, VERSION), (200, None), (200, "0.2.1300")]:
            programs, asked = install(status, version)
            self.assertEqual(programs, [])
            self.assertIn(f"--version {VERSION} wasm-bindgen-cli", asked)
