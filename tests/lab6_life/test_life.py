"""Lab 6's variants, rungs, stops and checks, against NumPy."""

import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from harness import need_blank_starter, read_png, record, records, refusal, run, why_no_gpu
from life_oracle import after, evolve, first_stop, game_of, ground_of, start_of
from oracle import table

LAB = "lab6_life"
EXPECTED = table("lab6_expected.tsv")


def size_of(shape):
    return "x".join(map(str, shape[::-1]))


def field(*flags, **options):
    """The last rung's. The lab has compared every rung with its own reference."""
    result = record(LAB, *flags, "--output", "out.npy", **options)
    assert all(run.get("passed", True) for run in result["runs"])
    return np.load("out.npy"), result


def agrees(game, generations, *flags, seed=1, **options):
    edges = "torus" if game.torus else "dead"
    cells, result = field(
        *("--variant", game.variant, "--size", size_of(game.shape), "--boundary", edges),
        *("--generations", generations, "--seed", seed, *flags),
    )
    expected = after(generations, game, start_of(game, seed), seed=seed, **options)
    assert cells.dtype == np.uint8 and np.array_equal(cells, expected)
    return result


@pytest.mark.parametrize("generations", [1, 2, 15, 100])
def test_every_variant_cell_for_cell(generations):
    flags = ["--variant", "all", "--generations", generations, "--output", "{variant}.npy"]
    slow = generations == 100 and why_no_gpu()
    results = records(LAB, *flags, "--kernel", "tuned" if slow else "all")
    assert [result["variant"] for result in results] == list(range(26))
    for variant, result in enumerate(results):
        game, cells, counted = game_of(variant), np.load(f"{variant}.npy"), result["result"]
        assert np.array_equal(cells, after(generations, game, start_of(game))), variant
        assert counted["states"] == np.bincount(cells.flat, None, len(counted["states"])).tolist()
        assert (counted["generation"], counted["stop"]) == (generations, "limit")
        assert [run["kernel"] for run in result["runs"] if "skipped" in run] == []
        if generations == 100:
            assert counted["population"] == int(EXPECTED[variant]["population"])
            assert cells.sum() == int(EXPECTED[variant]["sum"])


@pytest.mark.parametrize("torus", [True, False])
def test_awkward_sizes_on_the_packed_rungs(torus):
    """Around the ghosts, a group of 128 columns, and a warp of 30 groups."""
    widths = [1, 2, 3, 7, 9, 96, 97, 128, 129, 384, 3680, 3681, 3840]
    for width, height, generations in zip(
        widths, itertools.cycle([37, 1, 9, 2, 101]), itertools.cycle([23, 8, 13])
    ):
        variant = 4 if width % 3 == 0 else 0
        agrees(game_of(variant, shape=(height, width), torus=torus), generations, seed=width)


@pytest.mark.parametrize("variant", [3, 7, 11, 12, 13, 14, 15, 16, 17, 21, 22, 24])
def test_awkward_sizes_under_other_rules(variant):
    shapes = [(1, 1, 1), (2, 3, 2), (3, 65, 5), (5, 2, 129), (1, 67, 131), (3, 9, 256)]
    edges = [True, True, False, variant % 2, 1 - variant % 2, True]
    for shape, torus in zip(shapes, edges, strict=True):
        game = game_of(variant, torus=torus)
        game.shape = shape[-len(game.shape) :]
        agrees(game, 5, seed=sum(shape))


@pytest.mark.parametrize(
    "born, survives",
    [("3", "23"), ("246", "135"), ("357", "246"), ("02468", "1357"), ("1357", "02468")]
    + [(n, "") for n in "018"]
    + [("3", n) for n in "078"],
)
def test_all_512_neighbourhoods(born, survives):
    """Each in a square of its own, so that the first of a launch's eight generations sees it."""
    cells = np.zeros((32 * 6, 16 * 6), np.uint8)
    for n in range(512):
        block = np.array([n >> bit & 1 for bit in range(9)]).reshape(3, 3)
        cells[n // 16 * 6 :, n % 16 * 6 :][:3, :3] = block
    np.save("in.npy", cells)
    game = game_of(born=list(map(int, born)), survives=list(map(int, survives)))
    flags = ["--input", "in.npy", "--generations", 8, "--rule", f"B{born}/S{survives}"]
    assert np.array_equal(field(*flags)[0], after(8, game, cells))


def test_random_rules():
    draw = random.Random(6)

    def some(most):
        return [n for n in range(most + 1) if draw.random() < 0.4]

    for states, diamond in [(2, False)] * 8 + [(2, True), (5, False), (256, True)]:
        born, survives = some(4 if diamond else 8), some(4 if diamond else 8)
        rule = "/".join(["".join(map(str, survives)), "".join(map(str, born)), str(states)])
        game = game_of(25, born=born, survives=survives, states=states, diamond=diamond)
        game.shape, game.torus = (draw.randint(1, 40), draw.randint(1, 300)), draw.random() < 0.5
        agrees(game, 13, "--rule", rule + "V" * diamond)


@pytest.mark.parametrize(
    "rule, radius, diamond, born, survives, states",
    [
        ("R2,C2,S3-9,24,B0,7-8", 2, False, [0, 7, 8], [*range(3, 10), 24], 2),
        ("R2,C3,S5-9,B7-8", 2, False, [7, 8], range(5, 10), 3),
        ("R2,C9,S5-9,B7-8", 2, False, [7, 8], range(5, 10), 9),
        ("R2,C17,S3-5,B4,NN", 2, True, [4], range(3, 6), 17),
        ("R3,C4,M1,S12..20,B13..17,NM", 3, False, range(13, 18), range(11, 20), 4),
        ("R7,C2,S50-70,75,B60-72", 7, False, range(60, 73), [*range(50, 71), 75], 2),
        ("R8,C0,M0,S30..50,B40..48,NN", 8, True, range(40, 49), range(30, 51), 2),
        ("R11,C0,M0,S140..170,B150..165,NM", 11, False, range(150, 166), range(140, 171), 2),
    ],
)
def test_larger_than_life(rule, radius, diamond, born, survives, states):
    for shape, torus in [((70, 133), True), ((33, 41), False), ((5, 9), True)]:
        changes = {"radius": radius, "diamond": diamond, "states": states, "torus": torus}
        result = agrees(
            game_of(25, born=born, survives=survives, shape=shape, **changes), 2, "--rule", rule
        )
        assert result["result"]["population"] or shape == (5, 9)


@pytest.mark.parametrize(
    "variant, params",
    [
        (8, {"share": 0.2}),
        (12, {"tie": 2, "share": 0.4}),
        (18, {"convert": 0, "crowd": 3, "hunters": 2, "prey": 1}),
        (21, {"old": 4}),
        (22, {"adult": 3, "old": 7, "death": 9}),
        (23, {"dying-count": 0}),
        (24, {"active": (2, 4, 5), "share": 0.3}),
    ],
)
def test_another_reading(variant, params):
    flags = [
        f"--param={name}={str(value).strip('()').replace(' ', '')}"
        for name, value in params.items()
    ]
    game = game_of(variant, shape=(45, 70), params=params)
    agrees(game, 12, *flags)
    usual = game_of(variant, shape=game.shape)
    assert not np.array_equal(np.load("out.npy"), after(12, usual, start_of(usual)))


def test_a_variant_under_another_neighbourhood():
    solid = game_of(12, shape=(7, 9, 11), born=(4,), survives=range(9))
    agrees(solid, 4, "--rule", "3D0..8/4")
    wide = game_of(21, shape=(20, 31), born=(5, 6), survives=range(4, 9), radius=2)
    agrees(wide, 14, "--rule", "R2,C2,S4-8,B5-6")


def test_a_map_of_active_ground():
    game = game_of(19, shape=(21, 34))
    ground = np.random.default_rng(1).integers(0, 2, game.shape)
    np.savetxt("map.txt", ground, "%d")
    agrees(game, 9, "--activity", "map.txt", "--save-input", "in", ground=ground)
    assert np.array_equal(np.load("in/activity.npy"), ground)
    assert np.array_equal(np.loadtxt("in/field.txt"), start_of(game))
    assert "sizes differ" in refusal(LAB, "--variant", 19, "--activity", "map.txt")


@pytest.mark.parametrize("variant", [2, 11, 19, 17])
def test_resizing(variant):
    game = game_of(variant)
    sizes = {0: (6, 30, 140), 9: (9, 41, 23), 10: (4, 17, 250), 21: (5, 20, 20), 99: (1, 1, 1)}
    game.shape = (7, 33, 50)[-len(game.shape) :]
    sizes = {when: shape[-len(game.shape) :] for when, shape in sizes.items()}
    flags = [f"--resize={when}:{size_of(shape)}" for when, shape in reversed(sizes.items())]
    assert agrees(game, 21, *flags, resizes=sizes)["result"]["width"] == 20


def test_stops_agree_with_keeping_every_generation():
    reasons = set()
    cases = [(0, 6, seed) for seed in range(8)] + [
        (0, 90, 2),
        (5, 5, 1),
        (25, 7, 1),
        (13, 8, 1),
        (24, 9, 1),
        (21, 30, 1),
    ]
    for variant, side, seed in cases:
        game = game_of(variant, shape=(side, side + 1))
        flags = ["--variant", variant, "--size", size_of(game.shape), "--seed", seed]
        cells, result = field(*flags, "--until-stable", "--generations", 300)
        *expected, last = first_stop(evolve(game, start_of(game, seed)), 300)
        assert [result["result"].get(key) for key in ("generation", "stop", "period")] == expected
        assert np.array_equal(cells, last)
        reasons.add(expected[1])
    assert reasons == {"extinct", "still", "periodic", "limit"}


def test_a_glider_has_the_period_of_its_whole_journey():
    Path("glider.rle").write_text("bo$2bo$3o!")
    flags = ["--input", "glider.rle", "--size", "9x7", "--until-stable", "--generations", 999]
    result = record(LAB, *flags)["result"]
    assert (result["generation"], result["stop"], result["period"]) == (252, "periodic", 252)
    result = record(LAB, *flags, "--resize", "3:8x8")["result"]
    assert (result["generation"], result["period"]) == (35, 32)


def test_an_empty_start_is_extinct_but_random_births_never_stop():
    flags = ["--density", 0, "--size", 1, "--until-stable"]
    assert record(LAB, *flags)["result"]["generation"] == 0
    assert record(LAB, *flags, "--variant", 11)["result"]["stop"] == "limit"


@pytest.mark.parametrize("variant", [0, 1, 7, 11, 14, 17, 19])
def test_light_cones(variant):
    game = game_of(variant)
    game.shape = (20, 19, 30) if len(game.shape) == 3 else (70, 150)
    result = agrees(game, 9, "--check", "cones")["result"]
    assert (result["check"], result["cone_generations"]) == ("cones", 9)
    assert "light cones" in result["checked"]
    sizes = {4: (9, 21, 83)[-len(game.shape) :]}
    flags = ["--check", "cones", "--resize", f"4:{size_of(sizes[4])}"]
    assert agrees(game, 9, *flags, resizes=sizes)["result"]["cone_generations"] == 5


@pytest.mark.parametrize("check, words", [("whole", "never written"), ("cones", "in a patch")])
def test_an_untouched_starter_fails(check, words):
    need_blank_starter(LAB)
    for generations in (1, 2):
        flags = ["--kernel", "starter", "--check", check, "--generations", generations]
        assert words in record(LAB, *flags, expect=1)["runs"][0]["mismatch"]


def test_no_mistake_is_guessed_from_a_few_cells():
    np.savetxt("start.txt", [[1, 1, 1], [0, 0, 0]], "%d")
    flags = ["--input", "start.txt", "--generations", 1]
    record(LAB, *flags, "--boundary", "dead", "--output", "dead.txt")
    assert (
        "Pattern"
        not in record(LAB, *flags, "--verify", "dead.txt", expect=1)["runs"][0]["mismatch"]
    )


def test_verify_names_the_usual_mistakes():
    game = game_of(shape=(40, 40))
    start = start_of(game)
    right = after(3, game, start)
    one_off, halves = right.copy(), right.astype(float)
    one_off[17, 21] ^= 1
    halves[0, 0] = np.nan
    for cells, words in [
        (right, None),
        (right.ravel(), None),
        (one_off, "1 of 1600 cells is wrong.\n  [17][21] expected"),
        (halves, "got nan"),
        (right.T, "transposed"),
        (after(2, game, start), "too early"),
        (after(4, game, start), "too late"),
        (after(3, game_of(torus=False), start), "--boundary dead"),
        (right[1:], "shape is wrong"),
    ]:
        np.savetxt("mine.txt", cells, "%g")
        flags = ["--size", 40, "--generations", 3, "--verify", "mine.txt"]
        (verdict,) = record(LAB, *flags, expect=int(bool(words)))["runs"]
        assert words in verdict["mismatch"] if words else verdict["passed"]


def test_solid_fields_in_files():
    game = game_of(17, shape=(4, 5, 6))
    start = start_of(game)
    flags = ["--variant", 17, "--generations", 2]
    np.save("in.npy", np.asfortranarray(start.astype(">i4")))
    assert np.array_equal(field(*flags, "--input", "in.npy")[0], after(2, game, start))
    np.savetxt("in.txt", start.reshape(-1, 6), "%d")
    assert "WxHxD" in refusal(LAB, *flags, "--input", "in.txt")
    run(LAB, *flags, "--input", "in.txt", "--size", "6x5x4", "--verify", "out.npy")
    assert "three dimensions" in refusal(LAB, "--input", "in.npy")


def test_the_picture_has_a_colour_for_each_stage_and_for_the_ground():
    game = game_of(24, shape=(96, 384))
    flags = ["--variant", 24, "--size", "384x96", "--generations", 1, "--report", "r.html"]
    cells, _ = field(*flags, "--output", "p.png")
    picture = read_png("p.png")
    assert picture.shape == (192, 768, 3)
    kinds = (cells + 3 * ground_of(game.shape)).ravel()
    pairs = set(zip(kinds, map(tuple, picture[::2, ::2].reshape(-1, 3)), strict=False))
    assert len(pairs) == len({colour for _, colour in pairs}) == 6
    assert "predator is orange" in Path("r.html").read_text()


@pytest.mark.parametrize(
    "flags, code, words",
    [
        ("--size 0x5", 2, "--size must be"),
        ("--size 500001x1", 2, "--size must be"),
        ("--size 4x4x4", 2, "flat field"),
        ("--size 4x4 --variant 7", 2, "WxHxD"),
        ("--size 500000x500000", 3, "bytes"),
        ("--density 1.5", 2, "from 0 to 1"),
        ("--generations -1", 2, "--generations"),
        ("--resize 5", 2, "GENERATION:WxH"),
        ("--resize 5:3x3 --resize 5:4x4", 2, "twice"),
        ("--param old=12", 2, "no such parameter"),
        ("--variant 21 --param old=2", 2, "3 or more"),
        ("--variant 21 --param old=3.5", 2, "whole number"),
        ("--variant 22 --param adult=50", 2, "out of order"),
        ("--variant 19 --param active=x", 2, "counts such as"),
        ("--variant 3 --rule /2/3", 2, "states of its own"),
        ("--variant all --output {variant}.cells", 2, "two states"),
        ("--variant 7 --output a.rle", 2, "3D"),
        ("--activity map.txt", 2, "variants 19 and 24"),
        ("--output a.gif", 2, ".rle, .cells or .png"),
        ("--window", 3, "display"),
    ],
)
def test_bad_flags(flags, code, words):
    assert words in refusal(LAB, *flags.split(), "--no-header", expect=code, env={"DISPLAY": ""})
