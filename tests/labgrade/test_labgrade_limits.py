"""The limits on labgrade's input. Each is named at once, in a gigabyte of address space."""

import gzip
import io
import json
import os
import struct
import tarfile
import zipfile
from pathlib import Path

import classroom
import pytest
from classroom import SMALL, assign, labgrade, write_zip
from harness import address_space

MIB = 1 << 20


@pytest.fixture(autouse=True)
def course():
    classroom.need_class_commands()
    assign([["Ann Lee"]])


def capped(*words, expect=0):
    before = os.times()
    done = labgrade(*words, expect=expect, preexec_fn=address_space(10**9))
    assert sum(os.times()[2:4]) - sum(before[2:4]) < 1
    return done


def refusals(*paths):
    capped("grade", SMALL, *paths)
    return [file["reason"] for file in classroom.results(SMALL)["refused"]]


def write_hollow(path, size, start=b""):
    """Zeros follow `start`, and take no room on the disk."""
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(start)
    os.truncate(path, size)


def tar_header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf()


def zip_of_empty_files(count):
    """By hand, as zipfile would take seconds over so many."""
    local = struct.pack("<4s22x2H", b"PK\3\4", 5, 0) + b"d.txt"
    listed = struct.pack("<4s24xH12x", b"PK\1\2", 5)
    listing = b"".join(listed + struct.pack("<I", i * len(local)) + b"d.txt" for i in range(count))
    most = min(count, 0xFFFF)
    end = struct.pack("<4s4x2H2I2x", b"PK\5\6", most, most, len(listing), count * len(local))
    return local * count + listing + end


def test_a_source_in_a_gigabyte():
    write_hollow("big.cu", MIB + 1)
    done = capped("check", SMALL, "big.cu", "--backend=emu", "--json", expect=1)
    assert "over 1 MiB" in json.loads(done.stdout)["stages"]["build"]["summary"]


def test_tables_and_the_rubric_in_a_gigabyte():
    write_hollow("big.csv", 16 * MIB + 1)
    write_hollow("course/rubric.txt", 2000 * MIB)
    for words in (["assign", "big.csv"], ["assign", "/dev/zero"], ["grade", SMALL, "big.csv"]):
        assert "over 16 MiB" in capped(*words, expect=2).stderr


def test_a_large_file_wherever_it_lies_in_a_gigabyte():
    size = 128 * MIB + 512
    write_hollow("in/ann-lee.txt", size)
    write_hollow("ann-lee.txt", size)
    write_hollow("all.tar", size + 2048, tar_header("ann-lee.txt", size))
    assert refusals("in", "ann-lee.txt", "all.tar") == ["it is over 128 MiB"] * 3
    Path("all.tgz").write_bytes(gzip.compress(tar_header("film.avi", size) + bytes(MIB)))
    assert "over 128 MiB" in capped("grade", SMALL, "all.tgz", expect=2).stderr


def test_expansion_in_a_gigabyte():
    write_zip("all.zip", {"ann-lee.txt": bytes(12 * MIB)})
    # A file that is never graded must still be expanded, to reach the next.
    unwanted = gzip.compress(tar_header("film.avi", 100 * MIB)) + 100 * gzip.compress(bytes(MIB))
    write_zip("nested.zip", {"ann-lee.tgz": unwanted})
    assert refusals("all.zip", "nested.zip") == ["it expands to over 100 times its size"] * 2


def test_too_many_entries_in_a_gigabyte():
    Path("all.zip").write_bytes(zip_of_empty_files(100_001))
    assert "over 100000 entries" in capped("grade", SMALL, "all.zip", expect=2).stderr


def test_too_many_entries_in_a_student_s_archive_in_a_gigabyte():
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        for n in range(1001):
            archive.writestr(f"{n}.o", "")
    write_zip("all.zip", {"ann-lee.zip": inner.getvalue()})
    assert refusals("all.zip") == ["it has over 1000 entries"]


def test_names_of_many_words_in_a_gigabyte():
    write_zip("all.zip", {"a_" * words + "b.txt": "1" for words in (40, 490)})
    assert not refusals("all.zip") and len(classroom.results(SMALL)["unmatched"]) == 2
    Path("long.txt").write_text("a " * 40_000)
    capped("assign", "long.txt")


def test_thousands_who_want_one_handle_in_a_gigabyte():
    Path("many.txt").write_text("".join(f"王{chr(0x4E00 + n)}\n" for n in range(2000)))
    capped("assign", "many.txt", "--course=many")
    assert classroom.students("many")[-1]["handle"] == "student-2000"
