"""Times each statement of breadth.txt through a script, the REPL and the kernel.

It prints a Markdown table of milliseconds, at a textbook size and a large one. A script's time is
that of its whole process, less that of the prelude alone.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pexpect

from kernel import EAGER_RETRY_MS, TIMEOUT, started

CASES = Path(__file__).resolve().with_name("breadth.txt")
Runner = Callable[[str], object]


def best(run: Runner, code: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run(code)
        times.append(1e3 * (time.perf_counter() - start))
    return min(times)


def script(binary: str, code: str) -> None:
    subprocess.run([binary, "-e", code], capture_output=True, check=True)


def typed(repl: "pexpect.spawn[str]", code: str) -> None:
    repl.sendline(f'{code}; print "done" + "!"')
    repl.expect("done!")
    repl.expect("> ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = str(parser.parse_args().binary.resolve())
    _, prelude, *cases = CASES.read_text().splitlines()
    print("| Statement | Large N, D | Script | REPL | Kernel |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(JUPYTER_DATA_DIR=scratch, ORTHOFIT_HISTORY="", TERM="xterm")
        subprocess.run([binary, "install-kernel"], check=True, stdout=subprocess.DEVNULL)
        repl = pexpect.spawn(binary, encoding="utf-8", timeout=TIMEOUT, dimensions=(40, 120))
        repl.delaybeforesend = None
        repl.expect("> ")
        with started("orthofit", EAGER_RETRY_MS) as (client, _):
            client.wait_for_ready(timeout=TIMEOUT)
            cell = partial(client.execute_interactive, output_hook=lambda _: None)
            for case in cases:
                *sizes, statement = case.split(" ", 4)
                times = []
                for n, d in (sizes[:2], sizes[2:]):
                    setup, code = (
                        re.sub(r"\bD\b", d, re.sub(r"\bN\b", n, text))
                        for text in (prelude.removeprefix("#: "), statement)
                    )
                    run = partial(script, binary)
                    row = [max(0, best(run, f"{setup}\n{code}") - best(run, setup))]
                    for session in (partial(typed, repl), cell):
                        session(setup)
                        row.append(best(session, code))
                    times.append(row)
                cells = " | ".join(f"{a:.1f} / {b:.0f}" for a, b in zip(*times, strict=True))
                print(f"| `{statement}` | {sizes[2]}, {sizes[3]} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
