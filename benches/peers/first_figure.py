"""The first figure of the regression puzzle, with numpy and matplotlib."""

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander


def amplification(degree: int) -> float:
    matrix = legvander(np.linspace(-1, 1, degree + 1), degree) * np.sqrt(
        np.arange(degree + 1) + 0.5
    )
    return float(np.sum(np.linalg.inv(matrix) ** 2))


figure = Figure()
axes = figure.subplots()
axes.semilogy(range(1, 31), [amplification(degree) for degree in range(1, 31)], "o-")
axes.set(xlabel="d", ylabel="amplification")
figure.savefig("peer.png", dpi=200)
