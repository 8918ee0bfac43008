"""Reading and writing .npy, Matrix Market and text."""

import io
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from harness import ROOT, execute, public_matrix, read_matrix_market, refusal, run

COPY = ["--backend", "emu", "--expr", "A", "--kernel", "tuned", "--input-a"]
CLEAN = np.array([[1.5, -2, 3], [4, 5.25, -600], [7, 8, 0.125]], np.float32)
TEXT = "1.5 -2 3\n4 5.25 -600\n7 8 0.125\n"
CSV = TEXT.replace(" ", ",")


def read(path, **options):
    run("lab4_tiled", *COPY, path, "--output", "out.npy", **options)
    return np.load("out.npy")


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


TEXT_FORMS = {
    "tabs": TEXT.replace(" ", "\t"),
    "commas": CSV,
    "commas and spaces": TEXT.replace(" ", ", "),
    "semicolons": TEXT.replace(" ", ";"),
    "decimal comma, semicolons": TEXT.replace(" ", ";").replace(".", ","),
    "decimal comma, spaces": TEXT.replace(".", ","),
    "decimal comma, tabs": TEXT.replace(" ", "\t").replace(".", ","),
    "decimal comma, quoted": '"1,5",-2,3\n4,"5,25",-600\n7,8,"0,125"\n',
    "crlf": TEXT.replace("\n", "\r\n"),
    "no last newline": TEXT.strip(),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "comments": "# made by hand\n" + TEXT.replace("\n", " # row\n"),
    "title": "Matrix D (3x3), variant 7:\n" + TEXT,
    "header": "x,y,z\n" + CSV,
    "size": "3\n" + TEXT,
    "two sizes": "3 3\n" + TEXT,
    "numpy": str(CLEAN),
    "numpy repr": repr(CLEAN),
    "python": str(CLEAN.tolist()),
    "matlab": "[1.5 -2 3; 4 5.25 -600; 7 8 0.125]",
    "matlab display": "D =\n\n" + TEXT + "\n",
    "quoted": "".join('"' + line.replace(" ", '","') + '"\n' for line in TEXT.splitlines()),
    "trailing separator": CSV.replace("\n", ",\n"),
    "unicode minus": TEXT.replace("-", "\u2212"),
    "exponents": "15e-1 -2E0 +3\n4. 5.25 -6e+002\n7 8 .125\n",
}


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_text_forms(form):
    path = saved("a.txt", TEXT_FORMS[form])
    assert np.array_equal(read(path, env={"LC_ALL": "de_DE.UTF-8"}), CLEAN)


def test_numpy_wraps_long_rows():
    a = np.arange(900.0).reshape(30, 30) / 8
    assert np.array_equal(read(saved("a.txt", str(a))), a)


@pytest.mark.parametrize("dtype", "<f2 <f4 >f4 <f8 >f8 i1 u1 <i2 >u2 >i4 <u4 <i8 >u8 ?".split())
@pytest.mark.parametrize("order", "CF")
def test_npy_types(dtype, order):
    a = np.array(np.random.default_rng(1).integers(-9, 99, (5, 5)).astype(dtype), order=order)
    np.save("a.npy", a)
    assert np.array_equal(read("a.npy"), a.astype(np.float32))


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.coo_matrix])
def test_matrix_market(layout, symmetry):
    a = np.random.default_rng(2).integers(-3, 4, (5, 5)) / 4
    a = {"general": a, "symmetric": a + a.T, "skew-symmetric": a - a.T}[symmetry]
    scipy.io.mmwrite("a.mtx", layout(a), symmetry=symmetry)
    assert np.array_equal(read("a.mtx"), a)


def test_public_matrices():
    paths = set(public_matrix("").glob("*.mtx")) - {public_matrix("young1c.mtx")}
    assert paths
    for path in paths:
        expected = read_matrix_market(path)
        assert np.array_equal(read(path), expected.astype(np.float32)), path.name
    assert "complex" in refusal("lab4_tiled", *COPY, public_matrix("young1c.mtx"))


@pytest.mark.parametrize("name", ["d.txt", "d.csv", "d.tsv", "d.mtx", "d.NPY"])
def test_written_numbers_read_back_to_the_same_bits(name):
    bits = np.random.default_rng(3).integers(0, 0x7F000000, (9, 9), np.uint32)
    a = bits.view(np.float32) * np.float32(-1) ** np.arange(9, dtype=np.float32)
    np.save("a.npy", a)
    run("lab4_tiled", *COPY, "a.npy", "--output", name)
    readers = {"d.mtx": scipy.io.mmread, "d.NPY": np.load}
    theirs = readers.get(name, lambda p: np.loadtxt(p, delimiter="," if "csv" in p else None))(name)
    assert theirs.astype(np.float32).tobytes() == read(name).tobytes() == a.tobytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npy_header(shape):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header


BANNER = "%%MatrixMarket matrix coordinate real general\n"
BAD_FILES = {
    "empty": ("a.txt", "", "empty"),
    "only words": ("a.txt", "hello\nworld\n", "no numbers"),
    "ragged": ("a.txt", "1 2 3\n4 5\n6 7 8\n", "a.txt:2"),
    "a word among numbers": ("a.txt", "1 2\n3 x\n", "a.txt:2"),
    "a word in the first row": ("a.csv", "about " + CSV, "'about'"),
    "empty cell": ("a.csv", "1,2,3\n4,,6\n7,8,9\n", "a.csv:2"),
    "nan": ("a.txt", "1 2\nnan 4\n", "a.txt:2"),
    "too large": ("a.txt", "1 2\n3 1e39\n", "float32"),
    "open bracket": ("a.txt", "[[1 2]\n [3 4", "a.txt:2"),
    "numpy's dots": ("a.txt", str(np.ones((99, 99))), "..."),
    "matlab's factor": ("a.txt", "D =\n\n  1.0e+03 *\n\n  1.5 2\n  3 4\n", "a.txt:3"),
    "binary": ("a.txt", bytes(range(256)), "a.txt"),
    "npy cut short": ("a.npy", npy(CLEAN)[:-5], "cut short"),
    "npy complex": ("a.npy", npy(CLEAN * 1j), "complex"),
    "npy of three axes": ("a.npy", npy(np.ones((2, 2, 2))), "two dimensions"),
    "npy with inf": ("a.npy", npy(CLEAN * np.inf), "finite"),
    "npy huge": ("a.npy", npy_header((10**6, 10**6)), "cut short"),
    "npy wrapping": ("a.npy", npy_header((2**32, 2**32)), "a.npy"),
    "mtx cut short": ("a.mtx", BANNER + "2 2 3\n1 1 1\n", "cut short"),
    "mtx index": ("a.mtx", BANNER + "2 2 1\n3 1 1\n", "a.mtx:3"),
    "mtx extra": ("a.mtx", BANNER + "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4"),
    "mtx inf": ("a.mtx", BANNER + "2 2 1\n1 1 inf\n", "finite"),
    "mtx huge": ("a.mtx", BANNER.replace("coordinate", "array") + "99999 99999\n1\n", "cut short"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files(case):
    name, content, words = BAD_FILES[case]
    assert words in refusal("lab4_tiled", *COPY, saved(name, content))


def test_a_sparse_matrix_too_large_to_hold():
    path = saved("a.mtx", BANNER + "9999999 9999999 1\n1 1 1\n")
    assert "are free" in refusal("lab4_tiled", *COPY, path, expect=3)


def peak_bytes(path):
    """The file is not square, so the lab stops as soon as it has read it."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = execute([sys.executable, "-c", script, ROOT / "libexec/lab4_tiled.emu", *COPY, path])
    assert "must be square" in done.stderr
    return 1024 * int(done.stdout)


@pytest.mark.parametrize("form", ["one line", "utf-16", "npy"])
def test_reading_takes_under_three_times_the_array(form):
    count = 6_000_000
    content = {
        "one line": lambda: "-1.2345 " * count,
        "utf-16": lambda: (("-1.25 " * 1000 + "\n") * (count // 1000)).encode("utf-16"),
        "npy": lambda: npy(np.ones((1000, count // 1000), order="F")),
    }[form]()
    assert peak_bytes(saved("big", content)) - peak_bytes(saved("tiny", "1 2 3")) < 3 * 4 * count
