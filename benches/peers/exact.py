"""Reference answers, by closed forms or with more digits than either contestant has."""

from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
from numpy.polynomial import chebyshev

Array = np.ndarray[Any, Any]
mpmath.mp.dps = 40


def _wide(values: Array) -> Any:
    """An array of long doubles as an mpmath matrix, with none of their bits lost."""
    high = values.astype(float)
    return mpmath.matrix(high.tolist()) + mpmath.matrix((values - high).astype(float).tolist())


def _sums(t: Array, count: int, weights: Array | float = 1.0) -> Array:
    """The sums of weights times T_k(t), for k below count, in long double."""
    sums, older, old = np.zeros(count, np.longdouble), t, np.ones_like(t)
    for k in range(count):
        sums[k] = np.sum(weights * old)
        older, old = old, 2 * t * old - older
    return sums


def _gram(moments: Any, degree: int) -> Any:
    orders = range(degree + 1)
    return mpmath.matrix(
        [[(moments[j + k] + moments[abs(j - k)]) / 2 for k in orders] for j in orders]
    )


def _error(gram: Any) -> float:
    """The trace of G^-1 M, where M holds the products of the T_k averaged over [-1, 1]."""
    size = gram.rows
    uniform = [0 if k % 2 else mpmath.mpf(1) / (1 - k * k) for k in range(2 * size)]
    product = gram**-1 * _gram(uniform, size - 1)
    return float(sum(product[k, k] for k in range(size)))


def error(nodes: Array, degree: int) -> float:
    return _error(_gram(_wide(_sums(nodes.astype(np.longdouble), 2 * degree + 1)), degree))


def gls_error(nodes: Array, degree: int, rho: float) -> float:
    columns = chebyshev.chebvander(nodes.astype(np.longdouble), degree).T
    wide = np.longdouble(rho)
    columns[:, 1:] = (columns[:, 1:] - wide * columns[:, :-1]) / np.sqrt(1 - wide * wide)
    return _error(_wide(np.array([[np.sum(a * b) for b in columns] for a in columns])))


def chebyshev_error(count: int, degree: int) -> float:
    """The T_k are orthogonal on these nodes, and E[T_k(X)^2] = (1 - 1/(4k^2 - 1))/2."""
    return float((1 + degree - Fraction(degree, 2 * degree + 1)) / count)


def amplification(count: int, degree: int) -> float:
    """For equispaced nodes, from their exact moments."""
    with mpmath.workdps(80):
        nodes = [mpmath.mpf(2 * i) / (count - 1) - 1 for i in range(count)]
        angles = [mpmath.acos(x) for x in nodes]
        moments = [mpmath.fsum(mpmath.cos(k * a) for a in angles) for k in range(2 * degree + 1)]
        return 2 * _error(_gram(moments, degree))


def fit(x: Array, y: Array, degree: int) -> list[float]:
    """The coefficients of the powers of x, for x in [-1, 1]."""
    t = x.astype(np.longdouble)
    gram = _gram(_wide(_sums(t, 2 * degree + 1)), degree)
    solution = mpmath.lu_solve(gram, _wide(_sums(t, degree + 1, y.astype(np.longdouble))))
    return [float(c) for c in chebyshev.cheb2poly(np.array(list(solution), dtype=object))]


def inverse_squares(count: int) -> float:
    return float(mpmath.zeta(2) - mpmath.zeta(2, count + 1))
