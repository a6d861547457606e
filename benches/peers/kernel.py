"""Runs the kernel and ipykernel under one client, and prints a Markdown table of medians.

A ZeroMQ client that finds a port closed waits 0.1 to 0.2 s before it tries again, which would hide
how soon a kernel is ready. So the start is timed with retries every millisecond, and as it comes.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
import zmq
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

STARTS = 9
CELLS = 300
TIMEOUT = 60
EAGER_RETRY_MS = 1
USUAL_RETRY_MS = 100


@contextmanager
def started(name: str, retry_ms: int) -> Iterator[tuple[BlockingKernelClient, float]]:
    """A client of a new kernel, and the milliseconds from its launch to its first reply."""
    manager = KernelManager(kernel_name=name)
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
    context.setsockopt(zmq.RECONNECT_IVL, retry_ms)
    begun = time.perf_counter()
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client(context=context)
    try:
        client.start_channels(hb=False)
        client.kernel_info(reply=True, timeout=TIMEOUT)
        yield client, 1e3 * (time.perf_counter() - begun)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        context.destroy(linger=0)


def start(name: str, retry_ms: int) -> float:
    with started(name, retry_ms) as (_, milliseconds):
        return milliseconds


def round_trip(client: BlockingKernelClient) -> float:
    """The milliseconds until a trivial cell's result, `idle` and reply have all come."""
    begun = time.perf_counter()
    client.execute("1 + 1")
    while client.iopub_channel.get_msg(TIMEOUT)["content"].get("execution_state") != "idle":
        pass
    assert client.shell_channel.get_msg(TIMEOUT)["content"]["status"] == "ok"
    return 1e3 * (time.perf_counter() - begun)


def measure(name: str) -> list[float]:
    """One figure for each of the rows that `main` prints."""
    with started(name, EAGER_RETRY_MS) as (client, _):
        client.wait_for_ready(timeout=TIMEOUT)
        memory = sum(child.memory_info().rss for child in psutil.Process().children()) / 1e6
        trip = median(round_trip(client) for _ in range(CELLS))
    eager, usual = (
        median(start(name, retry_ms) for _ in range(STARTS))
        for retry_ms in (EAGER_RETRY_MS, USUAL_RETRY_MS)
    )
    return [eager, usual, trip, memory]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(JUPYTER_DATA_DIR=scratch, IPYTHONDIR=scratch, JUPYTER_PREFER_ENV_PATH="0")
        subprocess.run([binary, "install-kernel"], check=True, stdout=subprocess.DEVNULL)
        ours, theirs = measure("orthofit"), measure("python3")
    rows = [
        ("Start to the first `kernel_info` reply", "ms", "10"),
        ("The same, with the client's usual 0.1 s between retries", "ms", ""),
        ("Round trip of `1 + 1`", "ms", "3"),
        ("Resident memory when idle", "MB", "3"),
    ]
    print("| Kernel | orthofit | ipykernel | Ratio | Goal |\n|---|---|---|---|---|")
    for (work, unit, goal), our, their in zip(rows, ours, theirs, strict=True):
        print(f"| {work} | {our:.3g} {unit} | {their:.4g} {unit} | {their / our:.1f} | {goal} |")


if __name__ == "__main__":
    main()
