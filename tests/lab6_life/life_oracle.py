"""Life and its variants in NumPy, with whole-array shifts and masks."""

import itertools
from dataclasses import dataclass, field, replace

import numpy as np
from oracle import bits, unit


@dataclass
class Game:
    variant: int = 0
    born: tuple = (3,)
    survives: tuple = (2, 3)
    radius: int = 1
    diamond: bool = False
    states: int = 2
    torus: bool = True
    shape: tuple = (256, 256)
    params: dict = field(default_factory=dict)


CUBE = {"born": (5,), "survives": (4, 5, 6), "shape": (32, 32, 32)}
DIFFERENCES = {
    1: {"torus": False, "shape": (150, 250)},
    4: {"born": (3, 4), "survives": (3, 4, 5)},
    5: {"born": (2, 3), "survives": (2, 3, 4)},
    7: {**CUBE, "torus": False},
    12: {"survives": range(6)},
    13: {"born": (2,), "survives": (0, 1, 3), "diamond": True},
    14: {"born": (7, 8), "survives": range(5, 10), "radius": 2},
    15: {"born": (4,), "survives": (3, 4, 5), "radius": 2, "diamond": True},
    16: {**CUBE, "born": (2,), "survives": (1, 2, 4), "diamond": True, "torus": False},
    17: CUBE,
    22: {"born": (2, 3), "survives": range(6)},
    25: {"born": (2,), "survives": (), "states": 3},
}


def game_of(variant=0, **changes):
    return replace(Game(variant, **DIFFERENCES.get(variant, {})), **changes)


def start_of(game, seed=1, density=0.3):
    count = np.prod(game.shape)
    live, x = unit(count, seed, 0) < density, unit(count, seed, 1)
    share = game.params.get("share", {8: 0.05, 12: 0.5}.get(game.variant, 0.1))
    cells = live.astype(int)
    if game.variant == 8:
        cells[x < share] = 2
    if game.variant in (12, 18, 24):
        cells[live & (x < share)] = 2
    if game.variant == 21:
        cells *= 2
    if game.variant == 22:
        cells *= 1 + np.floor(game.params.get("death", 60) * x).astype(int)
    return cells.reshape(game.shape).astype(np.uint8)


def ground_of(shape):
    return np.broadcast_to(np.arange(shape[-1]) < shape[-1] // 2, shape)


def count(game, mask):
    r = game.radius
    padded = np.pad(mask.astype(np.int16), r, "wrap" if game.torus else "constant")
    total = np.zeros(mask.shape, np.int16)
    for offset in itertools.product(range(-r, r + 1), repeat=mask.ndim):
        if any(offset) and not (game.diamond and sum(map(abs, offset)) > r):
            total += padded[
                tuple(slice(r + d, r + d + n) for d, n in zip(offset, mask.shape, strict=False))
            ]
    return total


def among(counts, allowed):
    return np.isin(np.arange(counts.max() + 1), list(allowed)).take(counts)


def step_predators(game, c, ground):
    p = game.params
    prey, hunters = count(game, c == 1), count(game, c == 2)
    active = p.get("active", range(1, 6))
    stays = np.where(ground, among(prey + hunters, active), prey + hunters <= p.get("crowd", 4))
    turns = (hunters == p.get("hunters", 1)) & (prey == p.get("prey", 2))
    turns &= c <= p.get("convert", 1)
    survives = np.where(ground, among(prey, active), among(prey, game.survives))
    return np.select([c == 2, turns, c == 1], [2 * stays, 2, survives], among(prey, game.born))


def step_ages(game, c):
    p = game.params
    if game.variant == 21:
        old = p.get("old", 12)
        born = among(count(game, (c > 1) & (c < old)), game.born)
        survives = among(count(game, c > 1), game.survives)
        return np.select([c == 0, c == 1], [born, 2], survives * np.minimum(c + 1, old))
    born = among(count(game, (c >= p.get("adult", 11)) & (c < p.get("old", 41))), game.born)
    survives = among(count(game, c > 0), game.survives) & (c != p.get("death", 60))
    return np.where(c == 0, born, survives * (c + 1))


def step_two_kinds(game, c):
    one, two = (among(count(game, c == kind), game.born) for kind in (1, 2))
    survives = among(count(game, c > 0), game.survives)
    return np.select([c > 0, one & two], [c * survives, game.params.get("tie", 0)], one + 2 * two)


def step(game, cells, ground):
    c, v = cells.astype(np.int16), game.variant
    if v in (18, 24):
        return step_predators(game, c, ground & (v == 24))
    if v in (21, 22):
        return step_ages(game, c)
    if v == 12:
        return step_two_kinds(game, c)
    twos_count = v == 6 or (v == 23 and game.params.get("dying-count", 1))
    n = count(game, c > 0 if twos_count else c == 1)
    born, survives = among(n, game.born), among(n, game.survives)
    if v == 19:
        survives = np.where(ground, among(n, game.params.get("active", range(1, 6))), survives)
    by_state = {
        3: [born, 2 - survives, born],
        6: [2 * born, survives, survives],
        8: [born, survives, 2],
        20: [2 * born, survives, 1],
        23: [born, 2 - survives, survives],
    }
    if v in by_state:
        return np.choose(c, by_state[v])
    return np.select([c == 0, (c == 1) & survives], [born, 1], (c + 1) % game.states)


def resized(cells, shape):
    kept = cells[tuple(slice(n) for n in shape)]
    return np.pad(kept, [(0, n - have) for n, have in zip(shape, kept.shape, strict=False)])


def evolve(game, cells, ground=None, seed=1, resizes=None):
    """Generation 0, 1, 2 and so on."""
    ground = ground_of(cells.shape) if ground is None else ground.astype(bool)
    for generation in itertools.count():
        if generation in (resizes or {}):
            cells, ground = (resized(plane, resizes[generation]) for plane in (cells, ground))
        yield cells
        cells = step(game, cells, ground).astype(np.uint8)
        if game.variant == 11:
            cells.flat[int(bits(generation + 1, seed, 2)[-1]) % cells.size] = 1


def after(generations, *arguments, **options):
    return next(itertools.islice(evolve(*arguments, **options), generations, None))


def first_stop(generations, limit):
    """By keeping every generation: the generation, the reason, the period and the field."""
    seen = {}
    for generation, cells in enumerate(generations):
        period = generation - seen.setdefault((cells.shape, cells.tobytes()), generation)
        if not cells.any():
            return generation, "extinct", None, cells
        if period:
            return generation, *(("still", None) if period == 1 else ("periodic", period)), cells
        if generation == limit:
            return generation, "limit", None, cells
