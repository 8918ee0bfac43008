"""--expr: its grammar, its errors, and the plan made from it."""

import functools
import random

import numpy as np
import oracle
import pytest
from harness import record, records, refusal, run

EMULATED = ["--backend", "emu"]


def computed(expression, width=6):
    run("lab3_matmul", *EMULATED, "--expr", expression, "--size", width, "--output", "d.npy")
    return np.load("d.npy")


def random_expression(dice, depth):
    if depth == 0:
        return dice.choice(["A", "B", "A", "B", "I"])
    x, y = random_expression(dice, depth - 1), random_expression(dice, dice.randrange(depth))
    scalar, power = dice.choice([2, 3, 0.1]), dice.randrange(3)
    forms = [f"{x} + {y}", f"{x} - ({y})", f"({x})({y})", f"({x}) * {y}", f"-({x})"]
    return dice.choice([*forms, f"{scalar}({x})", f"({x})^{power}", f"{x} + {scalar}({y})"])


def test_random_expressions():
    dice = random.Random(3)
    for _ in range(60):
        expression = random_expression(dice, 4)
        expected = oracle.evaluate(expression, *oracle.matrices(1, 6))
        error = np.abs(computed(expression) - expected).max()
        assert error <= 1e-4 * max(1, np.abs(expected).max()), expression


@pytest.mark.parametrize(
    "written, meant",
    [
        ("D = A", "A"),
        ("BA", "B*A"),
        ("AB^2", "A*B*B"),
        ("-A^2", "-(A*A)"),
        ("A - -B", "A + B"),
        ("A*-2*B", "-2(AB)"),
        ("2^3A", "8A"),
        ("(1+2)A", "3A"),
        (".5e1A", "5A"),
        ("A^0 + A^1", "I + A"),
        ("2(А² − В)·А", "2(A^2 - B)A"),
        ("[a @ b]**2", "ABAB"),
    ],
)
def test_spellings(written, meant):
    oracle.assert_close(computed(written), oracle.evaluate(meant, *oracle.matrices(1, 6)))


@pytest.mark.parametrize(
    "expression, column, words",
    [
        ("A + ", 4, "expected A, B"),
        ("A + C", 4, "the matrices are"),
        ("2(A + B", 1, "never closed"),
        ("A + B)", 5, "never opened"),
        ("A^-1", 2, "whole number"),
        ("A^1.5", 2, "whole number"),
        ("A^65", 2, "limit of 64"),
        ("A^99999999999999999999", 2, "limit of 64"),
        ("(A^9)^8", 6, "limit of 64"),
        ("A^2^2", 3, "needs brackets"),
        ("A2", 1, "write A^2"),
        ("A + 2", 2, "2I"),
        ("A/2", 1, "no division"),
        ("3", 0, "no matrix"),
        ("0xA", 1, "the matrices are"),
        ("1e99A", 0, "float32"),
        ("А² + ?", 5, "expected A, B"),
        ("(" * 65 + "A" + ")" * 65, 64, "limit of 64"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_syntax_error_has_a_caret(expression, column, words):
    message, shown, caret = refusal("lab4_tiled", "--expr", expression).splitlines()
    assert words in message
    assert (shown, caret) == ("  " + expression, " " * (2 + column) + "^")


def test_limits_of_length():
    assert "limit is 1000" in refusal("lab3_matmul", "--expr", "(" * 50000)
    assert "96 matrix operations" in refusal("lab3_matmul", "--expr", "A" + "+B" * 97)


@pytest.mark.parametrize("method", ["plain", "probes"])
@pytest.mark.parametrize("expression", ["A^9", "A^64", "0(A^9)", "1e38A"])
def test_overflow_is_refused(expression, method):
    flags = ["--expr", expression, "--range", "0:1e5", "--reference", method]
    assert "overflows float32" in refusal("lab3_matmul", *EMULATED, *flags)


def test_brackets_can_avoid_an_overflow():
    flags = [*EMULATED, "--range", "0:1e25", "--expr"]
    assert record("lab3_matmul", *flags, "(1e-25A)B")["passed"]
    assert "overflows" in refusal("lab3_matmul", *flags, "1e-25(AB)")


@pytest.mark.parametrize(
    "expression, products",
    [("A^8", 3), ("(A+B)(B+A) + (A+B)^2", 1), ("AB + 2AB - (AB)^2", 2), ("A^3B + A^2", 3)],
)
def test_repeated_subexpressions_are_computed_once(expression, products):
    result = record("lab4_tiled", *EMULATED, "--expr", expression, "--size", 3)
    assert result["problem"]["products"] == products


class Node:
    """An expression as nested tuples, for counting buffers by brute force."""

    def __init__(self, key, scale=1):
        self.key, self.scale = key, scale

    def __add__(self, other):
        return Node(("sum", self.key, other.key, self.scale, other.scale))

    def __sub__(self, other):
        return self + -1 * other

    def __rmul__(self, scalar):
        return Node(self.key, scalar * self.scale)

    def __mul__(self, other):
        return Node(("product", self.key, other.key), self.scale * other.scale)

    def __pow__(self, power):
        return self if power == 1 else self ** (power - 1) * self


def fewest_buffers(root):
    def below(key):
        return {key}.union(*map(below, key[1:3])) if isinstance(key, tuple) else {key}

    nodes = below(root)

    def live(done):
        return {operand for key in nodes - done for operand in key[1:3]} & done

    @functools.cache
    def best(done):
        def cost(key):
            held = live(done) if key[0] == "product" else live(done | {key}) - {key}
            return max(len(live(done)), len(held) + 1, best(done | {key}))

        return min((cost(key) for key in nodes - done if set(key[1:3]) <= done), default=0)

    return best(frozenset(nodes & {"A", "B"}))


def test_no_order_of_the_steps_needs_fewer_buffers():
    for result in records("lab3_matmul", *EMULATED, "--variant", "all", "--size", 2):
        problem = result["problem"]
        graph = eval(oracle.as_python(problem["expression"]), {"A": Node("A"), "B": Node("B")})
        assert problem["buffers"] == fewest_buffers(graph.key), problem["expression"]


def test_high_powers_pass_although_their_errors_move_together():
    for seed in range(1, 31):
        flags = ["--expr", "A^64", "--size", 4, "--range", "0:0.5", "--seed", seed]
        assert record("lab3_matmul", *EMULATED, *flags)["passed"]
