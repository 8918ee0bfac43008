"""One step past each limit that the manual states is refused at once, in a gigabyte."""

import os
from pathlib import Path

import pytest
from harness import ROOT, address_space, execute

FILES = {
    "huge.mtx": "%%MatrixMarket matrix coordinate real general\n99999 99999 0\n",
    "long.rle": "x = 1, y = 1\n500001o!",
    "wide.rle": "x = 1, y = 1\n400000o400000$o!",
    "cell.txt": "1" * 200000,
}
NO_ROOM = "are free"
LIMITS = [
    ("lab1_reduce --size 2^29", NO_ROOM),
    ("lab1_reduce --size 2^63", NO_ROOM),
    ("lab1_reduce --trace --size 33", "up to 32"),
    ("lab1_reduce --repeat 1000001", "to 1000000"),
    ("lab1_reduce --input cell.txt", "64 KiB"),
    ("lab2_device --size 2^29", NO_ROOM),
    ("lab3_matmul --size 33", "allows 1024"),
    ("lab3_matmul --size 2^20", "allows 1024"),
    ("lab4_tiled --size 30000", NO_ROOM),
    ("lab4_tiled --input-a huge.mtx", NO_ROOM),
    ("lab4_tiled --tile 33", "allows 1024"),
    ("lab4_tiled --sweep 1:10001:1", "10000 sizes"),
    ("lab4_tiled --sweep 1:30000:100", NO_ROOM),
    ("lab4_tiled --expr " + "A+" * 500 + "A", "limit is 1000"),
    ("lab4_tiled --expr " + "A+" * 97 + "A", "96 matrix operations"),
    ("lab4_tiled --expr " + "(" * 65 + "A" + ")" * 65, "limit of 64"),
    ("lab4_tiled --expr A^64B", "limit of 64"),
    ("lab5_fractal --size 30000", NO_ROOM),
    ("lab5_fractal --size 65536x1", "to 65535"),
    ("lab5_fractal --power 65", "to 64"),
    ("lab5_fractal --span 1e-281", "from 1e-280"),
    ("lab5_fractal --span 1000001", "to 1e+06"),
    ("lab5_fractal --iterations 100000001", "to 100000000"),
    ("lab5_fractal --center 0,0." + "1" * 399, "400 characters"),
    ("lab6_life --size 2^16", NO_ROOM),
    ("lab6_life --size 9 --resize 1:65536x65536", NO_ROOM),
    ("lab6_life --size 500001x1", "to 500000"),
    ("lab6_life --variant 17 --size 1x1x65536", "at most 65535"),
    ("lab6_life --generations 1000000001", "to 1000000000"),
    ("lab6_life" + "".join(f" --resize {n}:9" for n in range(65)), "64 times"),
    ("lab6_life --rule /2/257", "to 256"),
    ("lab6_life --rule R33,C2,S1,B1", "to 32"),
    ("lab6_life --variant 12 --rule R8,C2,S1,B1", "at most 255"),
    ("lab6_life --input long.rle", "at most 500000"),
    ("lab6_life --input wide.rle", NO_ROOM),
    ("matinv_gj --size 30000", NO_ROOM),
    ("matinv_gj --size 262141", NO_ROOM),
    ("matinv_gj --input huge.mtx", NO_ROOM),
    ("matinv_gj --trace --size 9", "up to size 8"),
    ("point_packing --points 513", "to 512"),
    ("point_packing --configs 16777217", "to 16777216"),
    ("point_packing --points 500 --configs 2^20", NO_ROOM),
]


@pytest.mark.parametrize("command, words", LIMITS, ids=[command[:48] for command, _ in LIMITS])
def test_refused_in_a_gigabyte(command, words):
    lab, *flags = command.split()
    for name in set(flags) & set(FILES):
        Path(name).write_text(FILES[name])
    before = os.times()
    done = execute([ROOT / "bin" / lab, "--backend=emu", *flags], preexec_fn=address_space(10**9))
    assert done.returncode == (3 if words == NO_ROOM else 2) and words in done.stderr
    assert sum(os.times()[2:4]) - sum(before[2:4]) < 1  # processor time, which load does not change
