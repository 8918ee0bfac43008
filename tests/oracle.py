"""The labs' problems in NumPy. Nothing here shares code with the programs."""

import csv
import re
from pathlib import Path

import numpy as np


def table(name):
    with open(Path(__file__).parent / "data" / name) as file:
        return {int(row["variant"]): row for row in csv.DictReader(file, delimiter="\t")}


REDUCE_VARIANTS = table("lab1_variants.tsv")
MATRIX_VARIANTS = table("lab3_variants.tsv")


def splitmix(state, index):
    z = state + np.uint64(0x9E3779B97F4A7C15) * (index + np.uint64(1))
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def bits(count, seed=1, stream=0):
    start = splitmix(np.array([seed], np.uint64), np.array([stream], np.uint64))
    return splitmix(start, np.arange(count, dtype=np.uint64))


def unit(count, seed=1, stream=0):
    return ((bits(count, seed, stream) >> np.uint64(40)) + 0.5) / 2**24


def uniform(count, low, high, seed=1, stream=0):
    return (low + (high - low) * unit(count, seed, stream)).astype(np.float32)


def matrices(variant, width, seed=1, limits=None):
    row = MATRIX_VARIANTS[variant]
    low, high = limits or (float(row["a"]), float(row["b"]))
    return [uniform(width**2, low, high, seed, stream).reshape(width, width) for stream in (0, 1)]


class Matrix:
    """Gives Python's operators their matrix meaning, with a product of the caller's choice."""

    def __init__(self, values, product):
        self.values, self.product = values, product

    def like(self, values):
        return Matrix(values, self.product)

    def __add__(self, other):
        return self.like(self.values + other.values)

    def __sub__(self, other):
        return self.like(self.values - other.values)

    def __neg__(self):
        return self.like(-self.values)

    def __rmul__(self, scalar):
        return self.like(self.values.dtype.type(scalar) * self.values)

    def __mul__(self, other):
        if not isinstance(other, Matrix):
            return other * self
        return self.like(self.product(self.values, other.values))

    def __pow__(self, power):
        if power == 0:
            return self.like(np.eye(len(self.values), dtype=self.values.dtype))
        return self if power == 1 else self ** (power - 1) * self


class Polynomial:
    """The same operators on sums of words, which multiplies an expression out."""

    def __init__(self, terms):
        self.terms = terms

    def __add__(self, other):
        return Polynomial(self.terms + other.terms)

    def __sub__(self, other):
        return self + -1 * other

    def __rmul__(self, scalar):
        return Polynomial([(scalar * scale, word) for scale, word in self.terms])

    def __mul__(self, other):
        return Polynomial([(s * t, v + w) for s, v in self.terms for t, w in other.terms])

    def __pow__(self, power):
        return self if power == 1 else self ** (power - 1) * self


def as_python(expression):
    return re.sub(r"(?<=[\dABI)])\s*(?=[ABI(])", "*", expression).replace("^", "**")


def multiplied_out(expression):
    names = {name: Polynomial([(1, name)]) for name in "AB"}
    terms = eval(as_python(expression), names).terms
    return " + ".join(f"{scale}({word})" for scale, word in terms)


def evaluate(expression, a, b, dtype=np.float64, product=np.matmul):
    values = {"A": a, "B": b, "I": np.eye(len(a))}
    names = {name: Matrix(value.astype(dtype), product) for name, value in values.items()}
    return eval(as_python(expression), names).values


def variant_result(variant, width, seed=1, **options):
    inputs = matrices(variant, width, seed)
    return evaluate(MATRIX_VARIANTS[variant]["expression"], *inputs, **options)


def typical(values):
    return np.sqrt(np.mean(np.square(values, dtype=np.float64)))


def assert_close(actual, expected):
    """Far looser than rounding and far tighter than a lost term."""
    assert actual.shape == expected.shape
    assert np.abs(actual - expected).max() <= 3e-5 * np.abs(expected).max()


FRACTAL_VARIANTS = table("lab5_variants.tsv")


def fractal(
    variant, width=512, height=512, center=0j, span=4.0, iterations=256, shift=0, **changes
):
    row = {**FRACTAL_VARIANTS[variant], **changes}
    kind, n = row["kind"], int(row["power"])
    y, x = np.mgrid[:height, :width]
    p = (
        center + ((x - width // 2 + shift) + 1j * (y - height // 2 + shift)) * span / width
    ).ravel()
    p = p.astype(row.get("dtype", complex))
    c = (
        p
        if kind == "mandelbrot"
        else np.full_like(p, complex(float(row["c_re"]), float(row["c_im"])))
    )
    z = 0 * p if kind == "mandelbrot" else p
    counts, live = np.zeros(p.size, np.uint32), np.arange(p.size)
    with np.errstate(all="ignore"):
        for count in range(1, iterations + 1):
            stops = abs(z**n - 1) < 1e-4 if kind == "newton" else z.real**2 + z.imag**2 > 4
            counts[live[stops]] = count
            live, z = live[~stops], z[~stops]
            z = z - (z - (1 / z) ** (n - 1)) / n if kind == "newton" else z**n + c[live]
    return counts.reshape(height, width)
