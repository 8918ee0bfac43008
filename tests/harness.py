"""Running the programs as a user does."""

import functools
import io
import json
import os
import re
import resource
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
import scipy.io

ROOT = Path(__file__).resolve().parent.parent
LABS = sorted(path.parent.name for path in ROOT.glob("*/starter.cu"))
DATA = Path(os.environ.get("LAB_TEST_DATA") or ROOT.parent / "shared" / "data")


def execute(command, env=None, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [str(word) for word in command],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        timeout=600,
        env={**os.environ, **(env or {})},
        **options,
    )


def address_space(size):
    """A `preexec_fn` that does what `ulimit -v` does."""
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def cuemu(*flags, **options):
    return execute([ROOT / "bin/cuemu", *flags], **options)


def need_checker():
    if not (ROOT / "libexec/cuemu/libcheck.a").exists():
        pytest.skip("the checker was not built, for want of libbacktrace")


@functools.cache
def why_no_gpu():
    """Empty when there is a GPU."""
    probe = execute([ROOT / "bin/lab2_device", "--backend", "gpu", "--size", "1", "--json"])
    found = re.search("no usable GPU.*", probe.stderr)
    return found[0] if found else ""


def need_gpu():
    if why_no_gpu():
        pytest.skip(why_no_gpu())


def need_blank_starter(lab):
    if "(void)" not in (ROOT / lab / "starter.cu").read_text():
        pytest.skip("the starter has been filled in")


def need_gmp():
    probe = execute([ROOT / "bin/lab5_fractal", "--precision=deep", "--size=1", "--backend=emu"])
    if "left out" in probe.stderr:
        pytest.skip("deep zoom was not built, for want of GMP")


def read_png(path):
    """Eight-bit RGB without interlacing, which is what the labs write."""
    data, at, stream = Path(path).read_bytes(), 8, b""
    width, height = struct.unpack(">II", data[16:24])
    while at < len(data):
        length, kind = struct.unpack(">I4s", data[at : at + 8])
        stream += data[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, -1).tolist()
    above, picture = [0] * (3 * width + 3), []
    for method, *values in rows:
        row = [0, 0, 0]
        for i, value in enumerate(values):
            left, up, corner = row[i], above[i + 3], above[i]
            if method == 4:
                guess = min((left, up, corner), key=lambda v, p=left + up - corner: abs(p - v))
            else:
                guess = (0, left, up, (left + up) // 2)[method]
            row.append((value + guess) % 256)
        picture.append(row[3:])
        above = row
    return np.array(picture, np.uint8).reshape(height, width, 3)


def public_file(folder, name):
    path = DATA / folder / name
    if not path.exists():
        pytest.skip(f"no folder of public data for {folder}; set LAB_TEST_DATA")
    return path


def public_matrix(name):
    return public_file("matrices", name)


def read_matrix_market(path):
    """By SciPy, after tidying what it is strict about."""
    lines = [line.strip() for line in path.read_text().splitlines() if line.strip()]
    lines[0] = lines[0].lower().replace("matrixmarket", "MatrixMarket")
    matrix = scipy.io.mmread(io.BytesIO("\n".join([*lines, ""]).encode()))
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix


def run(lab, *flags, expect=0, **options):
    """On the GPU if there is one, unless the flags say otherwise."""
    backend = "emu" if why_no_gpu() else "gpu"
    done = execute([ROOT / "bin" / lab, "--backend", backend, *flags], **options)
    assert done.returncode == expect, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def records(lab, *flags, **options):
    lines = run(lab, "--json", *flags, **options).stdout.splitlines()
    return [json.loads(line, parse_constant=refuse_constant) for line in lines]


def record(lab, *flags, **options):
    (only,) = records(lab, *flags, **options)
    return only


def refusal(lab, *flags, expect=2, **options):
    """The message of a run that must fail and print nothing else."""
    done = run(lab, *flags, expect=expect, **options)
    assert not done.stdout
    assert done.stderr.startswith(f"{lab}: ")
    return done.stderr
