"""What each peer runs, in the fastest formulation that we found for it.

Each function prepares its input and returns the work to time, which gives the answer.
`python peers.py NAME SIZE` prints the best warm time and the answer, as JSON.
"""

import json
import math
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial, legendre

Array = np.ndarray[Any, Any]
Work = Callable[[], Any]
BLOCK = 4096
RHO = 0.9


def _matrix(nodes: Array, degree: int) -> Array:
    """The transpose of A, in Legendre polynomials that are orthonormal for uniform X."""
    rows = np.empty((degree + 1, len(nodes)))
    rows[0], rows[1] = 1, math.sqrt(3) * nodes
    k = np.arange(degree + 1)
    beta = k / np.sqrt(np.abs(4 * k * k - 1))
    for j in range(1, degree):
        np.multiply(nodes, rows[j], out=rows[j + 1])
        rows[j + 1] -= beta[j] * rows[j - 1]
        rows[j + 1] *= 1 / beta[j + 1]
    return rows


def _trace_of_inverse(gram: Array) -> float:
    from scipy.linalg import lapack

    inverse = lapack.dtrtri(lapack.dpotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    return float(np.vdot(inverse.T, inverse.T))


def _normal_equations(nodes: Array, degree: int) -> float:
    blocks = (
        _matrix(nodes[start : start + BLOCK], degree) for start in range(0, len(nodes), BLOCK)
    )
    return _trace_of_inverse(np.asarray(sum(block @ block.T for block in blocks)))


def random_error(_size: int) -> Work:
    nodes = np.load("input.npy")[:, 0].copy()
    return lambda: _normal_equations(nodes, 50)


def amplification(size: int) -> Work:
    scale = np.sqrt(np.arange(31) + 0.5)

    def one(count: int) -> float:
        matrix = legendre.legvander(np.linspace(-1, 1, count), 30) * scale
        return float(np.sum(np.linalg.svd(matrix, compute_uv=False) ** -2.0))

    def sweep() -> float:
        values = [one(count) for count in range(31, size + 1)]
        return values[0]

    return sweep


def chebyshev_error(size: int) -> Work:
    nodes = np.cos(np.pi * (np.arange(size) + 0.5) / size)
    return lambda: _normal_equations(nodes, size * 2 // 3)


def hermite(size: int) -> Work:
    from scipy.special import roots_hermite

    def work() -> float:
        x, w = roots_hermite(size)
        return float(w @ np.cos(x))

    return work


def simulate(size: int) -> Work:
    from threadpoolctl import threadpool_limits

    # The threads draw the noise too, so the matrix products must not start more of their own.
    threadpool_limits(1)

    def trials(solver: Array, seed: int) -> float:
        draws = np.random.Generator(np.random.SFC64(seed)).standard_normal((250, 1000))
        return float(np.sum((draws @ solver) ** 2))

    def work() -> float:
        solver = np.linalg.pinv(_matrix(np.linspace(-1, 1, 1000), 30))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return sum(pool.map(lambda seed: trials(solver, seed), range(size // 250))) / size

    return work


def gls_error(size: int) -> Work:
    nodes = np.linspace(-1, 1, size)

    def work() -> float:
        first = _matrix(nodes[:1], 20)
        gram = first @ first.T
        for start in range(0, size - 1, BLOCK):
            block = _matrix(nodes[start : start + BLOCK + 1], 20)
            whitened = block[:, 1:] - RHO * block[:, :-1]
            gram += whitened @ whitened.T / (1 - RHO * RHO)
        return _trace_of_inverse(gram)

    return work


def fit(_size: int) -> Work:
    x, y = np.load("input.npy").T.copy()
    return lambda: Polynomial.fit(x, y, 10).convert().coef.tolist()


def load(_size: int) -> Work:
    import pandas as pd

    return lambda: pd.read_csv("input.csv")["y"][:1000].tolist()


def loop(size: int) -> Work:
    def work() -> float:
        s = 0.0
        for k in range(1, size + 1):
            s = s + 1 / (k * k)
        return s

    return work


def main() -> None:
    work = globals()[sys.argv[1]](int(sys.argv[2]))
    answer, times = work(), []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(json.dumps([min(times), answer]))


if __name__ == "__main__":
    main()
