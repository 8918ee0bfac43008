"""labgrade grade. CLASS_SIZE=200 makes the generated classes that large."""

import html.parser
import io
import os
import re
import shutil
import signal
import subprocess
import tarfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import classroom
import harness
import numpy as np
import pytest
from classroom import (
    LAB,
    LABGRADE,
    SMALL,
    as_csv,
    assign,
    canvas_name,
    canvas_rows,
    grade,
    grades,
    labgrade,
    moodle_name,
    moodle_rows,
    people,
    read_csv,
    right,
    set_rubric,
    write_zip,
)
from cluster import one_node_slurm

CLASS_SIZE = int(os.environ.get("CLASS_SIZE", len(classroom.KINDS)))
OUT = Path("course/grades", SMALL)


@pytest.fixture(autouse=True)
def built():
    classroom.need_class_commands()


def checked(done):
    return int(re.search(r"Checked (\d+) file", done.stdout)[1])


def test_a_class_gets_its_grades_though_grading_is_killed_half_way():
    classroom.need_sandbox()
    expected = classroom.make_class("canvas", CLASS_SIZE, seconds=1)
    files = sum(status != "missing" for status, _ in expected)
    folder = Path("course/grades", LAB)
    words = [LABGRADE, "grade", LAB, "submissions.zip", "--backend=emu"]
    with subprocess.Popen(words, start_new_session=True) as running:
        harness.wait_until(lambda: len(list(folder.glob(".outcomes/*/*.json"))) >= files // 2, 600)
        assert "another labgrade" in labgrade(*words[1:], expect=3).stderr
        os.killpg(running.pid, signal.SIGKILL)
    assert not (folder / "gradebook.csv").exists()

    done, found = grade(LAB, "submissions.zip")
    assert grades(found) == expected and checked(done) <= files - files // 2
    reasons = ["trials", "--size 131", "race", "compile", "crashed", "over 1 s", "exit code 0"]
    for student, reason in zip(found["students"], reasons, strict=False):
        assert reason in student["summary"]
    crashed = found["students"][4]["outcome"]["stages"]
    assert "solution.cu:" in crashed["results"]["summary"]
    assert "--sanitize" not in str(crashed) and "solution.cu:" in crashed["checker"]["detail"]
    roster, book = read_csv("roster.csv"), read_csv(folder / "gradebook.csv")
    width = len(book[0]) - 1
    assert book[0] == [*roster[0][:width], LAB] and width == 5
    assert [row[:width] for row in book[-CLASS_SIZE:]] == [r[:width] for r in roster[-CLASS_SIZE:]]
    assert [float(row[-1]) for row in book[-CLASS_SIZE:]] == [points for _, points in expected]
    junit = ElementTree.parse(folder / "junit.xml")
    assert len(junit.findall(".//failure")) == sum(status == "failed" for status, _ in expected)
    assert (
        "solution.cu:" in (folder / f"feedback/{found['students'][2]['handle']}.html").read_text()
    )
    assert (
        'class="said fault"'
        in (folder / f"feedback/{found['students'][2]['handle']}.html").read_text()
    )
    assert (
        "like that of" in found["students"][0]["flags"][0]
    )  # all are one source, in many variants
    assert not list((folder / ".work").iterdir())


def test_slurm_gives_the_same_grades(tmp_path):
    classroom.need_sandbox()
    expected = classroom.make_class("moodle", 2)
    with one_node_slurm() as env:
        words = ["submissions.zip", "--slurm", "--jobs=2"]
        refused = labgrade("grade", LAB, *words, "--sbatch=--partition=none", env=env, expect=3)
        assert "sbatch did not take" in refused.stderr
        done, found = grade(LAB, *words, env=env)
    assert "in 2 parts" in done.stderr and grades(found) == expected
    assert checked(grade(LAB, "submissions.zip")[0]) == 0


def test_only_what_changed_is_checked_again():
    class_ = people(3)
    files = {
        canvas_name(p, "d.npy"): right(s)
        for p, s in zip(class_, assign(canvas_rows(class_)), strict=True)
    }
    write_zip("all.zip", files)
    assert checked(grade(SMALL, "all.zip")[0]) == 3
    files[canvas_name(class_[1], "d.npy")] = b"broken"
    del files[canvas_name(class_[2], "d.npy")]
    write_zip("all.zip", files)
    with Path("course/rubric.txt").open("a") as rubric:
        rubric.write(f"[{SMALL}]\nresult_file = 7,5\ncolumn = Lab 3 (12)\n")
    done, found = grade(SMALL, "all.zip")
    assert checked(done) == 1
    assert grades(found) == [("passed", 7.5), ("failed", 0), ("passed", 7.5)]
    assert read_csv(OUT / "gradebook.csv")[0][-1] == "Lab 3 (12)"
    assert checked(grade(SMALL, "all.zip", "--regrade")[0]) == 2


def test_nothing_is_dropped():
    class_ = people(6)
    known = assign(canvas_rows(class_), late_penalty=25, missing="blank")
    inner = io.BytesIO()
    write_zip(
        inner,
        {"work/d.txt": right(known[3], "txt"), "work/inputs/x.txt": "1", "__MACOSX/d.txt": "1"},
    )
    stranger = {**class_[0], "id": "99"}
    files = {
        canvas_name(class_[0], "d.npy", late=True): right(known[0]),
        canvas_name(class_[1], "d-1.npy", 5001): right(known[1]),
        canvas_name(class_[1], "d.npy", 999): b"older",
        canvas_name(class_[2], "report.pdf"): b"%PDF",
        canvas_name(class_[3], "work.zip"): inner.getvalue(),
        canvas_name(stranger, "mine.npy"): right(known[4]),
    }
    write_zip("all.zip", files)
    found = grade(SMALL, "all.zip")[1]
    assert [points for _, points in grades(found)] == [60, 80, None, 80, None, None]
    late, twice, report = found["students"][:3]
    assert late["late"] and twice["duplicates"] == [canvas_name(class_[1], "d.npy", 999)]
    assert report["other_files"] == [canvas_name(class_[2], "report.pdf")]
    assert [file["file"] for file in found["unmatched"]] == [canvas_name(stranger, "mine.npy")]
    page = (OUT / "index.html").read_text()
    for title in ("Unmatched files: 1", "Duplicates: 1", "Missing: 3", "Late: 1"):
        assert title in page
    found = grade(SMALL, "all.zip", "--match", f"_99_={known[4]['handle']}")[1]
    assert grades(found)[4] == ("passed", 80) and not found["unmatched"]


def test_a_folder_may_name_students_in_any_way():
    class_ = people(5)
    known = assign(moodle_rows(class_))
    names = [
        f"{known[0]['handle']}/{SMALL}/d.npy",
        "s1@example.edu.npy",
        "4102_lab3.npy",
        "петров иван/d.npy",
        "И\u0432ановa?/d.npy",
    ]
    for name, student in zip(names, known, strict=True):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(right(student))
    Path("in", known[0]["handle"], LAB).mkdir()
    Path("in", known[0]["handle"], LAB, "solution.cu").write_text("int solve();")
    os.symlink(os.path.abspath("in/4102_lab3.npy"), "in/4104.npy")
    found = grade(SMALL, "in")[1]
    assert grades(found) == [("passed", 80)] * 4 + [("ungraded", None)]
    assert len(found["unmatched"]) == 1 and found["refused"][0]["reason"] == "it is a link"


def test_the_worksheet_is_filled_in_and_tells_namesakes_apart():
    class_ = people(3)
    class_[1].update(first=class_[0]["first"], last=class_[0]["last"])
    known = assign(moodle_rows(class_))
    joints = ["_/", "/", "_"]
    write_zip(
        "all.zip",
        {
            moodle_name(p, "d.npy", j): right(s)
            for p, s, j in zip(class_, known, joints, strict=True)
        },
    )
    assert grades(grade(SMALL, "all.zip")[1]) == [("ungraded", None)] * 2 + [("passed", 80)]

    rows = [
        [
            "Identifier",
            "Full name",
            "Email address",
            "Status",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
            "Feedback comments",
        ]
    ]
    for person, status in zip(
        class_, ["Submitted", "Submitted - 2 days late", "Submitted"], strict=True
    ):
        name = f"{person['first']} {person['last']}"
        rows.append(
            [
                f"Participant {person['participant']}",
                name,
                person["email"],
                status,
                "",
                "10.00",
                "-",
                'a "b",\nc',
            ]
        )
    rows.append(["Participant 1", "A Visitor", "", "", "3", "10.00", "-", ""])
    Path("sheet.csv").write_bytes(as_csv(rows, ";").encode("utf-16"))
    done, found = grade(SMALL, "all.zip", "--worksheet", "sheet.csv")
    assert [student["late"] for student in found["students"]] == [False, True, False]
    for row in rows[1:4]:
        row[4] = "8"
    assert read_csv(OUT / "worksheet.csv") == rows and "A Visitor" in done.stderr


def test_a_result_that_fits_another_task_is_flagged():
    class_ = people(6)
    known = assign(canvas_rows(class_))
    unseeded = {"labs": {SMALL: {**known[3]["labs"][SMALL], "seed": 1}}}
    contents = [
        right(known[0]),
        right(known[0], "txt"),
        right(known[5]),
        right(unseeded),
        b"1 2\n3 4\n",
    ]
    write_zip(
        "all.zip", {canvas_name(p, "d.txt"): c for p, c in zip(class_, contents, strict=False)}
    )
    for _ in range(2):
        flags = [" ".join(student["flags"]) for student in grade(SMALL, "all.zip")[1]["students"]]
        assert flags[1].endswith(known[0]["handle"]) and flags[2].endswith(known[5]["handle"])
        assert not any(flags[i] for i in (0, 3, 4, 5))
    pages = [(OUT / f"feedback/{student['handle']}.html").read_text() for student in known]
    assert "right for seed 1" in pages[3] and known[0]["handle"] not in pages[1]


@pytest.mark.parametrize(
    "lab", ["lab1_reduce", "lab5_fractal", "lab6_life", "matinv_gj", "point_packing"]
)
def test_a_course_s_key_passes_and_a_swapped_one_is_flagged(lab):
    known = assign([["Ann Lee"], ["Bo Ek"]])
    small = "--points 5 --target 0.7" if lab == "point_packing" else "--size 37"
    with Path("course/rubric.txt").open("a") as rubric:
        rubric.write(f"[{lab}]\nresult_flags = {small}\n")
    labgrade("key", lab, "--course=course", "--inputs")
    assert grades(grade(lab, "key")[1]) == [("passed", 60)] * 2
    for kind in ("npy", "txt"):
        shutil.copy(f"key/ann-lee/answer.{kind}", "key/bo-ek")
    assert known[0]["handle"] in grade(lab, "key")[1]["students"][1]["flags"][0]


def test_a_key_of_all_variants_is_numpy_s():
    labgrade("key", SMALL, "--variant=all", "--seed=9")
    for variant in range(1, 26):
        expected = classroom.oracle.variant_result(variant, 32, seed=9)
        classroom.oracle.assert_close(np.load(f"key/variant{variant}/answer.npy"), expected)


def test_bad_entries_are_refused_one_by_one(tmp_path):
    class_ = people(3)
    known = assign(canvas_rows(class_))
    link = zipfile.ZipInfo(canvas_name(class_[1], "d.txt"))
    link.external_attr = 0o120777 << 16
    files = {
        "../../../../../escaped.cu": "x",
        f"{tmp_path}/absolute.cu": "x",
        "a\\..\\..\\b.cu": "x",
        link: f"{tmp_path}/roster.csv",
        canvas_name(class_[2], "bomb.txt"): bytes(40 << 20),
        canvas_name(class_[0], "d.npy"): right(known[0]),
    }
    write_zip("all.zip", files)
    with tarfile.open("more.tar.gz", "w:gz") as archive:
        for kind in (tarfile.LNKTYPE, tarfile.FIFOTYPE):
            member = tarfile.TarInfo(f"{kind.decode()}.cu")
            member.type, member.linkname = kind, "roster.csv" if kind == tarfile.LNKTYPE else ""
            archive.addfile(member)
    found = grade(SMALL, "all.zip", "more.tar.gz")[1]
    causes = ["..", "absolute", "..", "link", "100 times", "link", "not a plain file"]
    for cause, refused in zip(causes, found["refused"], strict=True):
        assert cause in refused["reason"]
    assert grades(found) == [("passed", 80), ("ungraded", None), ("ungraded", None)]
    assert not list(tmp_path.rglob("*.cu"))

    Path("cut.zip").write_bytes(Path("all.zip").read_bytes()[:-200])
    assert "cut short" in labgrade("grade", SMALL, "cut.zip", expect=2).stderr
    assert classroom.results(SMALL) == found


def test_names_and_output_stay_text():
    classroom.need_sandbox()
    names = ["=HYPERLINK(1)", "<script>alert(1)</script>", "$(touch x); '\"&", "-2+3", "@x"]
    class_ = [{**person, "last": name} for person, name in zip(people(5), names, strict=True)]
    assign(canvas_rows(class_))
    shout = r'puts("</pre><script>]]>\033[2J\1\377\357\277\277"), exit(0);'
    source = classroom.on_entry(classroom.matrix_solution(), shout)
    write_zip(
        "all.zip", {canvas_name(class_[0], "$(touch x)<script>.cu"): source, "<script>.cu": ""}
    )
    grade(SMALL, "all.zip")
    for table in (OUT / "gradebook.csv", "course/assignments.csv"):
        assert not [cell for row in read_csv(table) for cell in row if cell[:1] in list("=+-@")]
    assert "<script>]]>" in ElementTree.parse(OUT / "junit.xml").find(".//failure").text
    for page in OUT.rglob("*.html"):
        tags, parser = [], html.parser.HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
        parser.feed(page.read_text())
        assert "h1" in tags and "script" not in tags and "\033" not in page.read_text()
    assert not list(Path().rglob("x"))


def test_a_fault_of_the_machine_is_nobody_s_zero():
    classroom.make_class("canvas", 1)
    bare = {"PATH": os.getcwd()}
    stopped = labgrade("grade", LAB, "submissions.zip", "--backend=emu", env=bare, expect=3)
    assert "--no-sandbox" in stopped.stderr and "bubblewrap" in stopped.stderr
    done, found = grade(LAB, "submissions.zip", "--no-sandbox", env=bare, expect=3)
    assert grades(found) == [("ungraded", None)] and "compile" in done.stderr
    assert "Points Possible" in read_csv(f"course/grades/{LAB}/gradebook.csv")[-1][0]
    set_rubric(source_flags="--no-such-flag")
    assert (
        "--no-such-flag"
        in labgrade("grade", LAB, "submissions.zip", "--no-sandbox", expect=2).stderr
    )
    set_rubric(source_flags="")
    assert grades(grade(LAB, "submissions.zip", "--no-sandbox")[1]) == [("passed", 100)]


def test_what_the_emulator_lacks_is_left_ungraded():
    assign([["Ann Lee"]])
    Path("ann-lee.cu").write_text("#include <cudnn.h>\nint solve();\n")
    assert grades(grade(LAB, "ann-lee.cu", "--no-sandbox")[1]) == [("ungraded", None)]


def test_a_folder_of_one_s_own_is_not_written_over():
    assign([["Ann Lee"]])
    Path("index.html").write_text("mine")
    assert "index.html" in labgrade("grade", LAB, "roster.csv", "--output=.", expect=2).stderr
    assert Path("index.html").read_text() == "mine"


def test_speed_earns_points_on_a_gpu(gpu):
    classroom.need_sandbox()
    known = assign([["Ann Lee"], ["Bo Ek"]], speed_slack=3)
    Path("in").mkdir()
    for student, delay in zip(known, ["", "usleep(300000);"], strict=True):
        text = classroom.matrix_solution(student["labs"][LAB]["variant"])
        Path("in", f"{student['handle']}.cu").write_text(classroom.on_entry(text, delay))
    labgrade("grade", LAB, "in", "--backend=gpu")
    for student in classroom.results()["students"]:
        outcome = student["outcome"]
        share = min(1, 3 * outcome["rung_ms"]["textbook"] / outcome["ms"])
        assert student["points"] == pytest.approx(80 + 20 * share, abs=0.01)
    assert outcome["ms"] >= 300


def test_late_files_loose_names_and_rules():
    class_ = people(3)
    known = assign(canvas_rows(class_), late_penalty=50)
    write_zip(
        "all.zip",
        {canvas_name(class_[0], "d.npy"): b"x", canvas_name(class_[1], "d.npy"): right(known[1])},
    )
    Path("mailed").mkdir()
    Path(f"mailed/lab3 {known[0]['name']} (1).npy").write_bytes(right(known[0]))
    Path("d.npy").write_bytes(right(known[2]))
    rules = [f"--match=d.npy={known[2]['handle']}", f"--match=none={known[2]['handle']}"]
    done, found = grade(SMALL, "all.zip", "d.npy", "--late=mailed", *rules)
    assert grades(found) == [("passed", 40), ("passed", 80), ("passed", 80)]
    assert done.stderr.count("fits no unmatched file") == 1


def test_a_link_is_graded_by_its_own_name():
    Path("blob.cu").write_bytes(right(assign([["Ann Lee"]])[0]))
    Path("ann-lee.npy").symlink_to("blob.cu")
    assert grades(grade(SMALL, "ann-lee.npy")[1]) == [("passed", 80)]


def test_every_unused_rule_gets_its_notice():
    Path("d.npy").write_bytes(right(assign([["Ann Lee"]])[0]))
    rules = [f"--match={text}=ann-lee" for text in ["d.npy", *(f"no{n}" for n in range(70))]]
    done, found = grade(SMALL, "d.npy", *rules)
    assert grades(found) == [("passed", 80)] and done.stderr.count("fits no unmatched file") == 70


def test_no_namesake_gets_a_zero_for_a_file_that_could_be_theirs():
    known = assign([["Li Wei", f"s{n}@example.edu"] for n in range(10)])
    assert [student["handle"] for student in known[:3]] == ["li-wei", "li-wei-2", "li-wei-3"]
    Path("Li Wei.npy").write_text("1")
    found = grade(SMALL, "Li Wei.npy")[1]
    assert grades(found) == [("ungraded", None)] * 10
    assert found["unmatched"][0]["reason"].endswith("li-wei-8 and 2 more")
