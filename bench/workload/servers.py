"""Starting servers on loopback, and talking to them."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def wait_until(what: str, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.02)


def unprivileged(user: str) -> str | None:
    """For servers that refuse to run as root."""
    return user if os.geteuid() == 0 else None


@contextmanager
def scratch(owner: str | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        yield Path(folder)


@contextmanager
def server(command: list[str], port: int, **options: Any) -> Iterator[int]:
    """Yields the process's id once it listens."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **options)

        def is_listening() -> bool:
            if process.poll() is not None:
                log.seek(0)
                raise RuntimeError(f"{command[0]} exited: {log.read()[-2000:]!r}")
            with socket.socket() as probe:
                return probe.connect_ex((HOST, port)) == 0

        try:
            wait_until(command[0], is_listening)
            yield process.pid
        finally:
            process.terminate()
            process.wait()


@contextmanager
def redis_server() -> Iterator[int]:
    port = free_port()
    with scratch() as folder, server(
            ["redis-server", "--bind", HOST, "--port", str(port), "--save", ""], port, cwd=folder):
        yield port


def seconds_to_run(command: list[str], **options: Any) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **options)
    return time.perf_counter() - start


class Http:
    """One keep-alive connection, with about as little overhead as the SQL drivers have."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection((HOST, port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")

    def close(self) -> None:
        self.replies.close()
        self.socket.close()

    def exchange(self, method: str, path: str, body: bytes = b"") -> tuple[int, bytes]:
        self.socket.sendall(
            f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        status, length = int(self.replies.readline().split()[1]), 0
        while (header := self.replies.readline().lower()).strip():
            if header.startswith(b"content-length:"):
                length = int(header[15:])
        return status, self.replies.read(length)

    def __call__(self, method: str, path: str, body: bytes = b"") -> Any:
        status, reply = self.exchange(method, path, body)
        if status >= 300:
            raise RuntimeError(f"{status} {reply[:500]!r} for {body[:500]!r}")
        return json.loads(reply)
