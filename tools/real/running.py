"""Waiting, failing and working in parallel, in such a way that an interrupt leaves no process behind."""

import argparse
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import Empty, SimpleQueue
from typing import NoReturn, TypeVar

Item = TypeVar("Item")
POLL_SECONDS = 0.1
stopping = threading.Event()


class Failure(Exception):
    """An error that the user sees as one message, with no traceback."""


class Stopped(Exception):
    """Unwinds a worker after an interrupt, or after another worker has failed."""


def rest() -> None:
    if stopping.wait(POLL_SECONDS):
        raise Stopped


def polls(what: str, seconds: float = 300) -> Iterator[None]:
    """Paces a loop that waits for `what`, and fails if the loop has not been left in time."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield
        rest()
    raise Failure(f"gave up after {seconds:g} s of waiting for {what}")


def share_out(items: list[Item], jobs: int, worker: Callable[[Iterator[Item]], None]) -> None:
    """Runs up to `jobs` workers, each of which takes the next item when it is free."""
    queue: SimpleQueue[Item] = SimpleQueue()
    for item in items:
        queue.put(item)

    def take() -> Iterator[Item]:
        while not stopping.is_set():
            try:
                yield queue.get_nowait()
            except Empty:
                return

    with ThreadPoolExecutor(jobs) as pool:
        try:
            for finished in as_completed([pool.submit(worker, take()) for _ in items[:jobs]]):
                finished.result()
        except BaseException:
            stopping.set()
            raise


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def exit_with(main: Callable[[], bool]) -> NoReturn:
    """Exits with 0 if `main` found all well, 1 if it found a difference, and 2 if it could not tell."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(0 if main() else 1)
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
