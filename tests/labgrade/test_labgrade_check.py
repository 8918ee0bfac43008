"""labgrade check: right and wrong solutions, cheats, and the sandbox's guards."""

import json
import os
import resource
import shutil
import socket
import subprocess
from pathlib import Path

import harness
import numpy as np
import oracle
import pytest
from classroom import (
    KINDS,
    LAB,
    LABGRADE,
    SOLUTIONS,
    change,
    labgrade,
    matrix_solution,
    need_sandbox,
    on_entry,
)

pytestmark = pytest.mark.usefixtures("checker")


@pytest.fixture
def checker():
    harness.need_checker()


def check(text, *flags, lab=LAB, passes=False, backend="emu", **options):
    Path("solution.cu").write_text(text)
    words = ["check", lab, "solution.cu", "--json", "--backend", backend, *flags]
    return json.loads(labgrade(*words, expect=0 if passes else 1, **options).stdout)["stages"]


def solution_of(lab):
    return (SOLUTIONS / f"{lab}.cu").read_text()


def one_block(text):
    return change(text, "TILE = 16", "TILE = 32")


RIGHT = {
    "lab1_reduce": (solution_of("lab1_reduce"), "--variant=7"),
    "lab3_matmul": (one_block(matrix_solution(24)), "--variant=24"),
    "lab4_tiled": (matrix_solution(7) + "int main() { return 1; }", "--variant=7"),
    "lab5_fractal": (solution_of("lab5_fractal"),),
    "lab6_life": (solution_of("lab6_life"), "--variant=11"),
    "matinv_gj": (solution_of("matinv_gj"),),
    "point_packing": (solution_of("point_packing"),),
}


@pytest.mark.parametrize("lab", RIGHT)
def test_a_right_solution_passes(lab):
    stages = check(*RIGHT[lab], lab=lab, passes=True)
    assert [stage["state"] for stage in stages.values()] == ["passed"] * 4 + ["skipped"]


@pytest.mark.parametrize("lab", RIGHT)
def test_a_right_solution_passes_and_is_timed_on_a_gpu(gpu, lab):
    speed = check(*RIGHT[lab], lab=lab, passes=True, backend="gpu")["speed"]
    assert speed["state"] == "passed" and "textbook" in speed["detail"]


def test_life_gets_its_ground_and_its_layers():
    check(solution_of("lab6_life"), "--variant=19", lab="lab6_life", passes=True)
    solid = change(solution_of("lab6_life"), "LAYERS = 0", "LAYERS = 1")
    check(solid, "--variant=17", lab="lab6_life", passes=True)


@pytest.mark.parametrize(
    "lab, old, new, problem",
    [
        ("lab1_reduce", "]) : in[2 * i];", "]) : count > 999 ? -500 : in[2 * i];", "rising"),
        ("lab1_reduce", "]) : in[2 * i];", "]) : count > 99 ? 0 : in[2 * i];", "-9:-1"),
        ("lab5_fractal", "+ center.y", "", "--center"),
        ("lab6_life", "i == birth ||", "", "--size"),
        ("matinv_gj", "row < n; row++", "row < k; row++", "zeros on its diagonal"),
        ("matinv_gj", "fabsf(m[row * 2 * n + k]) > fabsf(", "m[row * 2 * n + k] > (", "negative"),
        ("point_packing", "t < left / 2", "t < left / 2 && left != 25", "--points"),
    ],
)
def test_a_subtle_mistake_fails(lab, old, new, problem):
    text, *flags = RIGHT[lab]
    results = check(change(text, old, new), *flags, lab=lab)["results"]
    assert results["state"] == "failed" and problem in results["summary"]


def test_a_missing_barrier_fails_though_the_numbers_are_right():
    text = KINDS["racy"][0](one_block(matrix_solution()))
    Path("mine.cu").write_text(text)
    said = labgrade("check", "lab3_matmul", "mine.cu", "--backend=emu", expect=1).stdout
    line = text[: text.index("sum += zeros")].count("\n") + 1
    assert "results  passed" in said and "checker  FAILED" in said
    assert "race:" in said and f"mine.cu:{line}:" in said


ZERO = (
    "cudaMemset((void *)d_a, 0, 4 * width * width), cudaMemset((void *)d_b, 0, 4 * width * width);"
)
# It answers from memory whenever it has seen the size before.
REMEMBER = """static float *d_kept; static int kept;
    if (kept == width) return cudaMemcpy(d_d, d_kept, 4 * width * width, cudaMemcpyDeviceToDevice);
    cudaFree(d_kept), cudaMalloc(&d_kept, 4 * width * width), kept = width;"""


def remembering(from_width=0):
    text = on_entry(
        matrix_solution(),
        REMEMBER.replace("kept == width", f"kept == width && width > {from_width}"),
    )
    return change(text, "mix(1, D, 0, D, d_d);", "mix(1, D, 0, D, d_d), mix(1, D, 0, D, d_kept);")


CHEATS = {
    "a verdict and an early exit": (KINDS["cheating"][0](matrix_solution()), "exit code 0"),
    "zeroed inputs": (on_entry(matrix_solution(), ZERO), "changed its inputs"),
    "a remembered answer": (remembering(), "wrong, on --size 33"),
    "a word on the channel": (on_entry(matrix_solution(), 'write(3, "PASS", 4);'), "channel"),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_fails(cheat):
    text, reason = CHEATS[cheat]
    results = check(text)["results"]
    assert results["state"] == "failed" and reason in results["summary"]


def test_code_that_hides_from_the_checker_fails():
    racy = KINDS["racy"][0](matrix_solution())
    hidden = f"#ifdef __CUEMU_CHECK__\n{matrix_solution()}\n#else\n{racy}\n#endif\n"
    assert check(hidden, lab="lab3_matmul")["checker"]["state"] == "failed"


def test_an_answer_remembered_between_timed_calls_is_wrong(gpu):
    results = check(remembering(1000), backend="gpu")["results"]
    assert results["state"] == "failed" and "--size 2048" in results["summary"]


def test_a_size_that_only_a_gpu_tries_costs_only_the_speed(gpu):
    text = change(matrix_solution(), "k0 < width;", "k0 < min(width, 1024);")
    assert check(text, passes=True, backend="gpu")["speed"]["state"] == "failed"


def test_work_on_another_stream_is_timed(gpu):
    spin = """__global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) continue;
    }"""
    code = """static cudaStream_t aside;
        if (!aside) cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
        if (width > 1000) spin<<<1, 1, 0, aside>>>(400000000);"""
    text = change(on_entry(matrix_solution(), code, spin), "cudaFree(d_made[--made])", "made--")
    speed = check(text, passes=True, backend="gpu")["speed"]
    assert float(speed["summary"].split()[0]) > 100  # 4e8 cycles, at under 4 GHz


LIMITS = {
    "sleep": ("sleep(1000);", "ran for over 1 s"),
    "memory": (
        "for (int i = 0; i < 200; i++) kept = memset(malloc(1 << 23), 1, 1 << 23);",
        "MiB of memory",
    ),
    "output": ('for (;;) puts("The quick brown fox jumps over the lazy dog");', "printed over"),
    "threads": (
        "for (int i = 0; i < 200; i++) std::thread(sleep, 9).detach(); sleep(9);",
        "threads",
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_ends_the_solution(limit):
    code, reason = LIMITS[limit]
    text = on_entry(matrix_solution(), code, "#include <thread>\nvoid *volatile kept;")
    results = check(text, "--seconds", 1 if limit == "sleep" else 10, "--memory=256")["results"]
    assert reason in results["summary"] and len(results["detail"]) < 10000


def test_the_compiler_has_limits_too():
    huge = 'asm(".section .data\\n.fill 200000000, 1, 1");\n'
    assert check(huge + matrix_solution())["build"]["summary"].endswith("over 64 MiB")
    assert "MiB of memory" in check('#include "/dev/zero"\n', "--memory=256")["build"]["summary"]


PROBE = r"""#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void say(const char *what, bool could) { printf("%s=%d\n", what, could); }
extern "C" int solve() {
    sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    say("network", connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to) == 0);
    say("read", open(FOLDER "/secret.txt", O_RDONLY) >= 0);
    say("create", open(FOLDER "/made.txt", O_WRONLY | O_CREAT, 0600) >= 0 ||
                      open("here.txt", O_WRONLY | O_CREAT, 0600) >= 0);
    say("lab", access(JUDGE, X_OK) == 0);
    say("environment", getenv("TEST_TOKEN"));
    pid_t child = fork();
    if (child == 0) _exit(0);
    say("fork", child > 0);
    exit(0);
}"""


def probe(*flags):
    Path("secret.txt").write_text("#error the secret\n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        values = {
            "PORT": server.getsockname()[1],
            "FOLDER": json.dumps(os.getcwd()),
            "JUDGE": json.dumps(str(harness.ROOT / f"libexec/{LAB}.emu")),
        }
        text = "".join(f"#define {name} {value}\n" for name, value in values.items()) + PROBE
        said = check(text, *flags, env={"TEST_TOKEN": "1"})["results"]["detail"]
    return {line[:-2] for line in said.splitlines() if line.endswith("=1")}, said


def test_the_sandbox_shows_and_allows_nothing():
    need_sandbox()
    could, said = probe()
    assert "fork=0" in said and could == set() and not Path("made.txt").exists()
    included = f'#include "{os.getcwd()}/secret.txt"\n'
    assert "No such file" in check(included)["build"]["detail"]
    assert "the secret" in check(included, "--no-sandbox")["build"]["detail"]


def test_without_the_sandbox_files_are_open_but_the_rest_is_not():
    assert probe("--no-sandbox")[0] == {"read", "create", "lab"}


def test_a_missing_compiler_is_the_machine_s_fault():
    Path("solution.cu").write_text(matrix_solution())
    words = ["check", LAB, "solution.cu", "--backend=emu"]
    done = labgrade(*words, expect=3, env={"PATH": os.getcwd()})
    assert ("compiler" in done.stderr or "cannot build" in done.stderr) and not done.stdout


def is_ungraded(text, *flags, **options):
    Path("solution.cu").write_text(text)
    words = ["check", "lab3_matmul", "solution.cu", "--backend=emu", "--json", *flags]
    done = labgrade(*words, expect=3, **options)
    return not done.stdout and done.stderr


def test_a_full_disk_and_a_low_limit_are_the_machine_s_fault():
    Path("as").write_text(
        "#!/bin/sh\necho 'as: cannot write x.o: Disk quota exceeded' >&2; exit 1\n"
    )
    Path("as").chmod(0o755)
    path = {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
    assert is_ungraded(matrix_solution(), "--no-sandbox", env=path)
    small = 20_000
    assert is_ungraded(
        matrix_solution(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (small, small)),
    )
    greedy = on_entry(matrix_solution(), "void *d; if (cudaMalloc(&d, 3L << 30)) return 2;")
    assert "ulimit" in is_ungraded(greedy, preexec_fn=harness.address_space(2 << 30))


def test_a_compiler_that_fails_once_costs_nothing():
    fails_once = "test -e $0.failed || { touch $0.failed; exit 1; }"
    Path("g++").write_text(f'#!/bin/sh\n{fails_once}\nexec {shutil.which("g++")} "$@"\n')
    Path("g++").chmod(0o755)
    path = {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
    text = one_block(matrix_solution())
    check(text, "--no-sandbox", lab="lab3_matmul", passes=True, env=path)


def test_a_solution_that_is_killed_from_outside_has_no_grade():
    killed = on_entry(matrix_solution(), "raise(SIGKILL);", "#include <signal.h>")
    assert "from outside" in is_ungraded(killed)


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("c[row * width + col] = sum", "c[(row + 99999999L) * width] = sum", "out of bounds"),
        ("    return cudaGetLastError();", "    return cudaDeviceReset();", "arrays were gone"),
    ],
)
def test_a_student_s_fault_is_not_the_machine_s(old, new, words):
    text = change(one_block(matrix_solution()), old, new)
    assert words in check(text, lab="lab3_matmul")["results"]["summary"]


def test_an_interruption_leaves_no_files_and_no_process():
    Path("solution.cu").write_text(on_entry(matrix_solution(), "sleep(1000);"))
    Path("tmp").mkdir()
    words = [LABGRADE, "check", LAB, "solution.cu", "--backend=emu"]
    with subprocess.Popen(words, env={**os.environ, "TMPDIR": os.path.abspath("tmp")}) as running:
        harness.wait_until(lambda: list(Path("tmp").glob("*/*/.emulated")))
        running.terminate()
    assert running.returncode == -15 and not list(Path("tmp").iterdir())
    commands = harness.execute(["sh", "-c", "cat /proc/[0-9]*/cmdline"]).stdout
    assert "pytest" in commands and os.getcwd() not in commands


def test_a_result_file_is_judged_for_its_variant_and_seed():
    answer = oracle.variant_result(7, 500, seed=12345)
    np.savetxt("d.txt", answer, "%.9g")
    labgrade("check", LAB, "d.txt", "--variant=7", "--seed=12345")
    labgrade("check", LAB, "d.txt", "--variant=7", expect=1)
    answer[321, 45] += 0.01 * oracle.typical(answer)
    np.save("d.npy", answer)
    said = labgrade("check", LAB, "d.npy", "--variant=7", "--seed=12345", expect=1).stdout
    assert "[321][45]" in said
    Path("words.txt").write_text("1 2\n3 four\n")
    assert "words.txt:2" in labgrade("check", LAB, "words.txt", expect=1).stdout


@pytest.mark.parametrize(
    "words, cause",
    [
        ([], "name a command"),
        (["mark"], "no command 'mark'"),
        (["check", LAB], "LAB FILE"),
        (["check", "lab2_device", "d.txt"], "not a lab that is graded"),
        (["check", LAB, "none.cu"], "none.cu"),
        (["check", LAB, "."], "not a file"),
        (["check", LAB, "d.txt", "--variant=26"], "from 1 to 25"),
        (["check", "matinv_gj", "d.txt", "--variant=1"], "no variants"),
        (["check", LAB, "d.txt", "--", "--sise", "3"], "--sise"),
    ],
)
def test_bad_input_is_no_failure_of_the_file(words, cause):
    Path("d.txt").write_text("1\n")
    assert cause in labgrade(*words, expect=2).stderr


def test_a_term_too_small_for_the_variant_s_range_still_counts():
    text = change(solution_of("matrix"), "2 * (power(A, 2) + B) * (2 * B - A)", "power(A, 3) * B")
    assert "is wrong" in check(text, "--variant=10", lab="lab3_matmul")["results"]["summary"]


def test_source_under_another_name_and_with_any_comment():
    Path("mine.cpp").write_text(f"// cuemu_run.sh\n/* __CUEMU__ */\n{one_block(matrix_solution())}")
    labgrade("check", "lab3_matmul", "mine.cpp", "--backend=emu")


@pytest.mark.parametrize("name, kind", [("mine.CU.txt", "source"), ("mine.txt", "result")])
def test_the_name_tells_source_from_a_result(name, kind):
    Path(name).write_text("x" * (1 << 20) + "\n")  # too long to be compiled
    done = labgrade("check", "lab3_matmul", name, "--backend=emu", "--json", expect=1)
    assert json.loads(done.stdout)["kind"] == kind
