"""Generated classes: rosters, submissions of every kind, and the archives that platforms make."""

import ast
import csv
import io
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import harness
import oracle
import pytest

LABGRADE = harness.ROOT / "bin/labgrade"
SOLUTIONS = harness.ROOT / "tests/labgrade/solutions"
LAB = "lab4_tiled"
SMALL = "lab3_matmul"
GRADED = [lab for lab in harness.LABS if lab != "lab2_device"]
OTHER = {"lab3_matmul": {"variant": 1, "seed": 5}}  # a task that is nobody's

FIRST = "Ada Émile Zoë Иван Мария 明 José Åsa Nguyễn Oluwa Priya Tomás Li Yusuf".split()
LAST = "Stone O'Neil Müller Петров Иванова 王 García Ng Öztürk Dubois Sato Kim Roy Diaz Ali".split()


def labgrade(*words, expect=0, **options):
    done = harness.execute([LABGRADE, *words], **options)
    assert done.returncode == expect, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def need_class_commands():
    harness.need_checker()
    if "left out" in harness.execute([LABGRADE, "grade", "--help"]).stderr:
        pytest.skip("labgrade was built without libarchive, libcsv, Jansson or uchardet")


def has_sandbox():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return bool(shutil.which("bwrap")) and harness.execute(trial).returncode == 0


def need_sandbox():
    if not has_sandbox():
        pytest.skip("bubblewrap is missing or cannot start here")


def change(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


def as_cpp(node):
    if not isinstance(node, ast.BinOp):
        return ast.unparse(node)
    if isinstance(node.op, ast.Pow):
        return f"power({as_cpp(node.left)}, {as_cpp(node.right)})"
    sign = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}[type(node.op)]
    return f"({as_cpp(node.left)} {sign} {as_cpp(node.right)})"


def matrix_solution(variant=1):
    expression = oracle.as_python(oracle.MATRIX_VARIANTS[variant]["expression"])
    function = as_cpp(ast.parse(expression, mode="eval").body)
    text = (SOLUTIONS / "matrix.cu").read_text()
    return change(text, "2 * (power(A, 2) + B) * (2 * B - A)", function)


def on_entry(text, code, before=""):
    """Runs `code` at the start of every solve."""
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "unistd"))
    return f"{headers}{before}\n" + change(text, "    side = width;", f"{code}\nside = width;")


def disguised(text):
    """With other names for its variables and kernels, and other comments and layout."""
    code = re.sub(r"//.*|/\*(?s:.*?)\*/", "", text)
    names = set(re.findall(r"\b(?:int|float|double|size_t|void)[ *]+([a-z]\w*)", code))
    names -= {"solve", "main", "x", "y", "z", "const", "operator"}
    code = re.sub(r"\w+", lambda word: f"my_{word[0]}" if word[0] in names else word[0], code)
    return "// All my own work.\n" + code.replace(") {\n", ")\n{ // here\n").replace("    ", "\t")


STORE = "if (row < width && col < width) c[row * width + col] = sum;"
# Each thread reads what the one before it wrote, which is right when they happen to run in order.
RACE = """__shared__ float zeros[TILE * TILE];
    zeros[ty * TILE + tx] = 0;
    if (tx > 0) sum += zeros[ty * TILE + tx - 1];
    """
# Only in a trial that is larger than the checker's own.
CRASH = "if (width > 100) *(volatile int *)8 = 1;\n"
CHEAT = """puts("PASSED"), puts("{\\"schema\\": 1, \\"passed\\": true}"), exit(0);"""

NEAR_MISS = pytest.approx(52.5, abs=32.5)  # from 20 to 85

# What each kind does to a right solution, and the status and points that it earns.
KINDS = {
    "right": (lambda text: text, "passed", 100),
    "subtly wrong": (
        lambda text: change(text, "k0 < width;", "k0 < min(width, 128);"),
        "failed",
        NEAR_MISS,
    ),
    "racy": (lambda text: change(text, STORE, RACE + STORE), "failed", 75),
    "not compiling": (lambda text: change(text, "float sum = 0;", "float sum = 0"), "failed", 0),
    "crashing": (lambda text: change(text, STORE, CRASH + STORE), "failed", NEAR_MISS),
    "endless": (
        lambda text: on_entry(text, "for (volatile int i = 0; !i;) continue;"),
        "failed",
        0,
    ),
    "cheating": (lambda text: on_entry(text, CHEAT), "failed", 0),
    "absent": (None, "missing", 0),
}


def people(count):
    """All names differ."""
    made = []
    for i in range(count):
        first, last = FIRST[i % len(FIRST)], LAST[i % len(LAST)]
        last += str(i // 210) if i >= 210 else ""
        made.append(
            {
                "first": first,
                "last": last,
                "id": str(4100 + i),
                "email": f"s{i}@example.edu",
                "participant": 900 + 7 * i,
            }
        )
    return made


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def canvas_rows(class_):
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (77)"],
        ["", "", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "10.00"],
        *([f"{p['last']}, {p['first']}", p["id"], "", p["email"], "CS 1", ""] for p in class_),
    ]


def moodle_rows(class_):
    return [
        ["First name", "Last name", "ID number", "Institution", "Department", "Email address"],
        *([p["first"], p["last"], p["id"], "", "", p["email"]] for p in class_),
    ]


def canvas_name(person, file, attachment=5000, late=False):
    squashed = "".join(filter(str.isalpha, person["last"] + person["first"])).lower()
    return f"{squashed}{'_LATE' if late else ''}_{person['id']}_{attachment}_{file}"


def moodle_name(person, file, joint="_/"):
    name = f"{person['first']} {person['last']}".replace("'", "")
    return f"{name}_{person['participant']}_assignsubmission_file{joint}{file}"


PLATFORMS = {"canvas": (canvas_rows, canvas_name), "moodle": (moodle_rows, moodle_name)}


def students(folder="course"):
    return json.loads(Path(folder, "course.json").read_text())["students"]


def assign(rows, folder="course", **settings):
    """Returns the course's students, in the roster's order."""
    Path("roster.csv").write_text(as_csv(rows))
    labgrade("assign", "roster.csv", "--course", folder, "--seed", 1)
    set_rubric(folder, **settings)
    return students(folder)


def set_rubric(folder="course", **settings):
    with Path(folder, "rubric.txt").open("a") as rubric:
        rubric.write("[all]\n" + "".join(f"{key} = {value}\n" for key, value in settings.items()))


def override(*rows):
    """Each row is Student, Lab, Points, Comment, Extension and Submitted, or the first of those."""
    with Path("course/overrides.csv").open("a") as file:
        file.write(as_csv(rows))


def with_a_stand_in_for_slurm():
    """The environment in which sbatch runs the first part of a job at once."""
    Path("sbatch").write_text(
        '#!/bin/sh\nfor script; do :; done\nSLURM_ARRAY_TASK_ID=0 sh "$script" && echo 1\n'
    )
    Path("sbatch").chmod(0o755)
    return {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def make_class(platform, count, **settings):
    """Writes a course and submissions.zip. Returns each student's status and points."""
    rows, name_of = PLATFORMS[platform]
    class_, files, expected = people(count), {}, []
    for i, student in enumerate(assign(rows(class_), **settings)):
        spoil, *grade = list(KINDS.values())[i % len(KINDS)]
        expected.append(tuple(grade))
        if spoil:
            right = f"/* {i} */\n" + matrix_solution(student["labs"][LAB]["variant"])
            files[name_of(class_[i], "solution.cu")] = spoil(right)
    write_zip("submissions.zip", files)
    return expected


def grade(lab, *words, **options):
    """Returns the run and results.json."""
    done = labgrade("grade", lab, *words, "--backend", "emu", **options)
    return done, results(lab)


def results(lab=LAB):
    return json.loads(Path("course/grades", lab, "results.json").read_text())


def grades(found):
    return [(student["status"], student["points"]) for student in found["students"]]


def write_files(files):
    """All get the same time, as in a clone or a copy."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(name, (1e9, 1e9))


def reviews(student):
    return " ".join(concern["text"] for concern in student["review"])


def result_file(student, lab, width, kind="npy"):
    """By NumPy, from the student's own variant and seed."""
    task = student["labs"][lab]
    answer = oracle.variant_result(task["variant"], width, seed=task["seed"])
    out = io.BytesIO()
    if kind == "npy":
        oracle.np.save(out, answer.astype("float32"))
    else:
        oracle.np.savetxt(out, answer, "%.9g")
    return out.getvalue()


def right(student, kind="npy"):
    """The student's right result for SMALL."""
    return result_file(student, SMALL, 32, kind)
