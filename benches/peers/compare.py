"""Runs orthofit and its peers on the same work, and prints a Markdown table.

orthofit is timed as a whole process. A peer is timed warm, inside its own, except for the figure.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import exact
import numpy as np

HERE = Path(__file__).resolve().parent
Answer = float | list[float]


@dataclass
class Result:
    seconds: float
    megabytes: float
    answer: Answer = math.nan


@dataclass
class Row:
    work: str
    peer_name: str
    goal: float
    code: str
    peer: Callable[[], Result]
    truth: Callable[[], Answer] | None = None
    # Run untimed: `prepare` before, to save the shared input, and `check` after, for the digits.
    prepare: str = ""
    check: str = ""


def process(command: list[str], runs: int) -> tuple[Result, str]:
    """The best time of a whole process, its peak memory, and what it prints."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    # A child's peak counts its parent's memory at the fork, so a small parent must measure it.
    done = subprocess.run(
        ["time", "-f", "%M", *command], capture_output=True, text=True, check=True
    )
    return Result(min(times, default=0), int(done.stderr.split()[-1]) / 1024), done.stdout


def python_peer(name: str, size: int, factor: float = 1) -> Callable[[], Result]:
    def run() -> Result:
        whole, output = process([sys.executable, str(HERE / "peers.py"), name, str(size)], 0)
        seconds, answer = json.loads(output)
        return Result(factor * seconds, whole.megabytes, answer if factor == 1 else math.nan)

    return run


def gauss_quad_peer(size: int) -> Callable[[], Result]:
    def run() -> Result:
        command = ["cargo", "bench", "--quiet", "--bench", "gauss_quad_peer"]
        output = subprocess.check_output(command, cwd=HERE, env=os.environ | {"NODES": str(size)})
        seconds, answer, kibibytes = map(float, output.split())
        return Result(seconds, kibibytes / 1024, answer)

    return run


def saved() -> exact.Array:
    return np.asarray(np.load("input.npy"))


def questions(scale: float) -> Iterator[Row]:
    n = int(1e6 * scale)
    nodes = f"nodes random {n} seed=1"
    yield Row(
        f"`error`, {n:,} random nodes, degree 50",
        "numpy, normal equations in blocks",
        4,
        f"{nodes}; print error(degree=50, sigma=1)",
        python_peer("random_error", n),
        lambda: exact.error(saved()[:, 0], 50),
        prepare=f'{nodes}; save table(x=nodes) "input.csv"',
    )
    last = max(40, int(1000 * scale**0.5))
    yield Row(
        f"`amplification`, degree 30, each n to {last:,}",
        "numpy, SVD loop",
        10,
        f"print [amplification(nodes=equispaced(n), degree=30) for n in 31..{last}][0]",
        python_peer("amplification", last),
        lambda: exact.amplification(31, 30),
    )
    count = int(3000 * scale ** (1 / 3))
    degree = count * 2 // 3
    yield Row(
        f"`error`, {count:,} Chebyshev nodes, degree {degree:,}",
        "numpy, normal equations",
        15,
        f"print error(nodes=chebyshev({count}), degree={degree}, sigma=1)",
        python_peer("chebyshev_error", count),
        lambda: exact.chebyshev_error(count, degree),
    )
    trials = 250 * int(400 * scale)
    yield Row(
        f"`simulate`, 1,000 nodes, degree 30, {trials:,} trials",
        "numpy, threaded batches",
        4,
        f"print simulate(nodes=equispaced(1000), degree=30, sigma=1, trials={trials}).mean",
        python_peer("simulate", trials),
        lambda: exact.amplification(1000, 30) / 2,
    )
    yield Row(
        f"`error`, AR(1) noise, `gls`, {n:,} nodes, degree 20",
        "numpy, bidiagonal whitening",
        2,
        f"print error(nodes=equispaced({n}), degree=20, noise=ar1(0.9), weights=gls)",
        python_peer("gls_error", n),
        lambda: exact.gls_error(np.linspace(-1, 1, n), 20, 0.9),
    )


def rules(scale: float) -> Iterator[Row]:
    both, cosine = "print r.x[0], r.w[0]", "print sum(r.w*cos(r.x))"
    for n in (int(1e6 * scale), int(1e7 * scale)):
        yield Row(
            f"Gauss–Legendre, {n:,} points",
            "gauss-quad, threaded",
            2,
            f"r = gauss({n}); {both}",
            gauss_quad_peer(n),
            lambda: 2 * math.sin(1),
            check=cosine,
        )
    n = int(1e5 * scale)
    yield Row(
        f"Gauss–Hermite, {n:,} points",
        "scipy `roots_hermite`",
        2,
        f"r = hermite({n}); {both}",
        python_peer("hermite", n),
        lambda: math.sqrt(math.pi) * math.exp(-0.25),
        check=cosine,
    )
    yield Row(
        f"Gauss–Jacobi, {n:,} points",
        "2.8 times scipy's Hermite",
        2,
        f"r = jacobi({n}, alpha=1, beta=2); {both}",
        python_peer("hermite", n, 2.8),
        lambda: 4 * (math.sin(1) - math.cos(1)),
        check=cosine,
    )


def data_and_language(scale: float) -> Iterator[Row]:
    n = int(1e6 * scale)
    data = f"x = 2*rand({n}, seed=1) - 1; y = 1/(2 + x) + rand({n}, seed=2)"
    prepare = f'{data}; save table(x=x, y=y) "input.csv"'
    yield Row(
        f"`fit`, {n:,} points, degree 10, standard errors",
        "numpy `Polynomial.fit`",
        4,
        f"{data}; f = fit x y degree=10; print f.stderr",
        python_peer("fit", n),
        lambda: exact.fit(saved()[:, 0], saved()[:, 1], 10),
        prepare,
        "print f.coeffs",
    )
    yield Row(
        f"`load`, {n:,} rows, two columns",
        "pandas `read_csv`",
        1,
        't = load "input.csv"',
        python_peer("load", n),
        lambda: saved()[:1000, 1].tolist(),
        prepare,
        "print t.y[0..999]",
    )
    steps = 5 * n
    yield Row(
        f"A scalar loop of {steps:,} steps",
        "CPython",
        2,
        f"s = 0; for k in 1..{steps} {{ s = s + 1/(k*k) }}; print s",
        python_peer("loop", steps),
        lambda: exact.inverse_squares(steps),
    )
    yield Row(
        "The first figure to PNG, from a cold start",
        "python, numpy, matplotlib",
        15,
        'plot amplification(nodes=equispaced(d+1), degree=d) for d in 1..30 logy file="own.png"',
        lambda: process([sys.executable, str(HERE / "first_figure.py")], 5)[0],
    )


def digits(answer: Answer, truth: Answer) -> str:
    worst = np.max(np.abs(np.divide(answer, truth) - 1))
    return "–" if np.isnan(worst) else f"{-math.log10(max(worst, 1e-16)):.1f}"


def measure(binary: str, row: Row) -> str:
    if row.prepare:
        subprocess.run([binary, "-e", row.prepare], stdout=subprocess.DEVNULL, check=True)
        np.save("input.npy", np.loadtxt("input.csv", delimiter=",", skiprows=1, ndmin=2))
    own, peer = process([binary, "-e", row.code], 10)[0], row.peer()
    truth: Answer = math.nan
    if row.truth:
        output = subprocess.check_output([binary, "-e", f"{row.code}\n{row.check}"], text=True)
        own.answer = [float(word) for word in re.findall(r"[-+.\de]+", output.splitlines()[-1])]
        truth = row.truth()
    cells = [
        row.work,
        row.peer_name,
        f"{own.seconds * 1e3:.1f} / {peer.seconds * 1e3:.0f}",
        f"**{peer.seconds / own.seconds:.1f}** ({row.goal:g})",
        f"{own.megabytes:.0f} / {peer.megabytes:.0f}",
        f"{digits(own.answer, truth)} / {digits(peer.answer, truth)}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the amount of work")
    parser.add_argument("--only", default="", help="only the rows whose work has this text")
    arguments = parser.parse_args()
    binary = str(arguments.binary.resolve())
    print("| Work | Peer | ms | Times faster (goal) | Peak MB | Correct digits |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for group in (questions, rules, data_and_language):
            for row in group(arguments.scale):
                if arguments.only in row.work:
                    print(measure(binary, row), flush=True)


if __name__ == "__main__":
    main()
