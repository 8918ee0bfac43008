"""Results and inputs as pandas, NumPy, R and students' own programs save them."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import record, refusal, run

pd = pytest.importorskip("pandas", reason="pandas is not installed")

PRODUCT = ["lab4_tiled", "--variant=7", "--size=4"]
TOTAL = ["lab1_reduce", "--variant=1", "--size=1000"]
PREFIXES = ["lab1_reduce", "--algorithm=part", "--function=sum", "--size=5"]
COUNTS = ["lab5_fractal", "--size=7x5"]


def right_result(problem):
    run(*problem, "--backend=emu", "--kernel=textbook", "--output=right.npy")
    return np.load("right.npy")


def saved(content):
    Path("a.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "a.txt"


def rows(a, start="", first=0):
    return "".join(
        start.format(i) + " ".join(f"{x:.9g}" for x in row) + "\n" for i, row in enumerate(a, first)
    )


def exactly(value):
    with np.printoptions(precision=9, floatmode="unique"):
        return repr(value)


MATRIX_FORMS = {
    "pandas": lambda a: pd.DataFrame(a).to_csv(),
    "pandas, no index": lambda a: pd.DataFrame(a).to_csv(index=False),
    "pandas, no header": lambda a: pd.DataFrame(a).to_csv(header=False),
    "pandas, tabs": lambda a: pd.DataFrame(a).to_csv(sep="\t"),
    "pandas, German": lambda a: pd.DataFrame(a).to_csv(sep=";", decimal=","),
    "pandas, names": lambda a: pd.DataFrame(a, list("abcd"), list("wxyz")).to_csv(),
    "pandas, named index": lambda a: pd.DataFrame(a).to_csv(index_label="row"),
    "pandas, printed": lambda a: pd.DataFrame(a).to_string() + "\n\n[4 rows x 4 columns]\n",
    "R's write.table": lambda a: '"V1" "V2" "V3" "V4"\n' + rows(a, '"{}" ', 1),
    "R's write.csv": lambda a: ('"" "V1" "V2" "V3" "V4"\n' + rows(a, '"{}" ', 1)).replace(" ", ","),
    "R's print": lambda a: "     [,1] [,2] [,3] [,4]\n" + rows(a, "[{},] ", 1),
    "a list of arrays": lambda a: exactly(list(a)),
    "lists of NumPy's numbers": lambda a: str(
        [[f"np.float32({x:.9g})" for x in row] for row in a]
    ).replace("'", ""),
    "labelled rows": lambda a: "D:\n" + rows(a, "Row {}: "),
    "a time below": lambda a: rows(a) + "Time: 3 ms\nTest PASSED\n",
    "a size and a time above": lambda a: "W = 4\nElapsed 0.5\n" + rows(a),
    "float32 from fwrite": lambda a: a.tobytes(),
    "float64 from fwrite": lambda a: a.astype(np.float64).tobytes(),
}
TOTAL_FORMS = {
    "a label": lambda x: f"Result: {x.item():.9g}\n",
    "a sentence": lambda x: f"The sum of 1000 values is {x.item():.9g}\n",
    "no spaces": lambda x: f"sum={x.item():.9g}",
    "a label and times": lambda x: f"Time (ms): 0.25\nSum = {x.item():.9g}\ntook 3 ms\n",
    "a time below": lambda x: f"{x.item():.9g}\nTime: 3\n",
    "a decimal comma": lambda x: f"{x.item():.9g}\n".replace(".", ","),
    "a label and a comma": lambda x: f"Сумма: {x.item():.9g}\n".replace(".", ",").encode("cp1251"),
    "NumPy's number": lambda x: f"np.float32({x.item():.9g})",
    "R's print": lambda x: f"[1] {x.item():.9g}\n",
    "pandas": lambda x: pd.Series(x.ravel()).to_csv(index=False),
    "fwrite": lambda x: x.astype(np.float32).tobytes(),
}
LIST_FORMS = {
    "pandas": lambda v: pd.Series(v).to_csv(),
    "pandas, no index": lambda v: pd.Series(v).to_csv(index=False),
    "pandas, printed": lambda v: str(pd.Series(v)),
    "numbered": lambda v: rows(v.reshape(-1, 1), "{} ", 1),
    "assignments": lambda v: rows(v.reshape(-1, 1), "S[{}] = "),
}
COUNT_FORMS = {
    "text PGM": lambda a: "P2\n# counts\n7 5\n256\n" + rows(a.reshape(1, -1)),
    "binary PGM": lambda a: b"P5 7 5 65535\n" + a.astype(">u2").tobytes(),
    "width and height": lambda a: "7 5\n" + rows(a),
    "pandas": lambda a: pd.DataFrame(a).to_csv(index=False),
    "fwrite": lambda a: a.astype(np.int32).tobytes(),
}


@pytest.mark.parametrize(
    "problem, forms",
    [(PRODUCT, MATRIX_FORMS), (TOTAL, TOTAL_FORMS), (PREFIXES, LIST_FORMS), (COUNTS, COUNT_FORMS)],
    ids=["matrix", "total", "list", "counts"],
)
def test_a_right_result_passes_and_a_wrong_one_fails(problem, forms):
    right = right_result(problem)
    wrong = right + np.abs(right).max().astype(right.dtype)
    for name, write in forms.items():
        print(name)
        run(*problem, "--verify", saved(write(right)))
        done = run(*problem, "--json", "--verify", saved(write(wrong)), expect=1)
        assert json.loads(done.stdout)["result"]["wrong_shape"] is False


def test_what_is_skipped_is_said():
    a = right_result(PRODUCT)
    text = pd.DataFrame(a).to_csv(sep="\t") + "Time: 3 ms\n"
    said = run(*PRODUCT, "--verify", saved(text)).stderr
    assert all(words in said for words in ["a.txt:1", "first column", "a.txt:6: 'Time: 3 ms'"])
    assert not run(*PRODUCT, "--verify", saved(rows(a))).stderr


def test_no_reading_is_chosen_because_it_passes():
    total = right_result(TOTAL).item()
    assert "put #" in refusal(*TOTAL, "--verify", saved(f"CPU: {total:.9g}\nGPU: 7\n")).lower()
    run(*TOTAL, "--verify", saved(f"expected {total:.9g}\n7\n"), expect=1)
    padded = np.hstack([np.full((4, 1), 9), right_result(PRODUCT)])
    assert record(*PRODUCT, "--verify", saved(rows(padded)), expect=1)["result"]["wrong_shape"]


def test_an_index_does_not_make_the_values_look_finer():
    problem = [*PREFIXES[:-1], "--size=20000", "--range=1:2"]
    right = right_result(problem).ravel()
    run(*problem, "--verify", saved("".join(f"{i} {x:.4g}\n" for i, x in enumerate(right))))


def least_of(content, *flags):
    command = ["lab1_reduce", "--function=min", "--algorithm=cas", "--kernel=tuned", "--json"]
    done = run(*command, "--output=least.npy", "--input", saved(content), *flags)
    return np.load("least.npy").item(), json.loads(done.stdout)["problem"]["size"], done.stderr


def test_a_list_of_unknown_length():
    series = pd.Series([5.5, 7.25, 6.0])
    assert least_of(series.to_csv())[:2] == (5.5, 3)
    assert least_of(series.to_csv(index=False), "--size=3")[:2] == (5.5, 3)
    assert least_of("0\n5.5\n6\n")[:2] == (0, 3)
    assert "pandas" in least_of(pd.Series([5, 7]).to_csv(index=False))[2]
    assert "3 is taken as the size" in least_of("3\n1.5\n2.5\n5.25\n")[2]


@pytest.mark.parametrize(
    "content, words",
    [
        (pd.Series([5.5, 7.25, 6.0]).to_csv(index=False), "a.txt:1: this line could be pandas'"),
        (pd.Series([1.5, None, 2.5], name="x").to_csv(index=False), "a.txt:3: the cell is empty"),
        (pd.Series([1.5, None, 2.5]).to_csv(), "a.txt:3"),
        (pd.DataFrame([[1.5, 2, None, 3]]).to_csv(sep="\t", index=False, header=False), "cell 3"),
        ("1.5\n2.5\nTotal 4\n", "a.txt:3"),
        ("1.5\nnone\n2.5\n", "a.txt:2"),
        (np.arange(9, dtype=np.float32).tobytes(), "binary"),
    ],
    ids=["header", "gap", "gap by an index", "gap among tabs", "total", "word", "binary"],
)
def test_a_list_that_could_be_misread_is_refused(content, words):
    assert words in refusal("lab1_reduce", "--input", saved(content))


def test_points_from_pandas():
    points = pd.DataFrame([[0.1, 0.2], [0.9, 0.15], [0.5, 0.85], [0.25, 0.6]])
    for text in [points.to_csv(), points.to_csv(header=False), points.to_string()]:
        scored = record("point_packing", "--steps=0", "--kernel=resident", "--input", saved(text))
        assert scored["problem"]["points"] == 4
        assert scored["problem"]["start_distance"] == pytest.approx(np.hypot(0.25, 0.25))
    assert "pandas" in refusal("point_packing", "--input", saved(points.to_csv(index=False)))


def test_a_symmetric_file_that_lists_both_triangles():
    text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 4\n1 1 4\n2 1 1\n1 2 {}\n2 2 3\n"
    run("matinv_gj", "--input", saved(text.format(1)), "--output=x.npy")
    assert np.allclose(np.load("x.npy"), np.linalg.inv([[4, 1], [1, 3]]))
    assert "are 1 and 5" in refusal("matinv_gj", "--input", saved(text.format(5)))
