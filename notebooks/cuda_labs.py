"""What the notebooks' cells call: the suite's own commands, with their pictures shown inline."""

import html
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import HTML, SVG, Image, display

SUITE = Path(__file__).resolve().parent.parent
Words = Sequence[str | int | Path]


def run(command: Words, folder: Path) -> int:
    """Shows the output as it comes, and returns the exit code."""
    with subprocess.Popen(
        [str(word) for word in command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or []:
                print(line, end="", flush=True)
        except KeyboardInterrupt:
            process.kill()
            raise
    return process.returncode


def show(path: Path) -> None:
    if path.suffix == ".png":
        display(Image(filename=str(path)))
    elif path.suffix == ".svg":
        display(SVG(filename=str(path)))
    elif path.suffix == ".html":
        page = html.escape(path.read_text(encoding="utf-8"))
        style = "width: 100%; height: 600px; background: white"
        display(HTML(f'<div><iframe sandbox srcdoc="{page}" style="{style}"></iframe></div>'))


def run_and_show(command: Words, folder: Path) -> int:
    """Also shows each picture or page that the command names and writes."""
    named = [folder / str(word) for word in command[1:]]
    named = [path for path in named if path.suffix in (".png", ".svg", ".html")]
    before = {path: path.stat().st_mtime_ns for path in named if path.exists()}
    status = run(command, folder)
    for path in named:
        if path.exists() and path.stat().st_mtime_ns != before.get(path):
            show(path)
    return status


def build(programs: Sequence[str], settings: Sequence[str]) -> None:
    if all((SUITE / "bin" / name).exists() for name in programs):
        return
    print("Building the suite. This takes a few minutes, once.", flush=True)
    goals = ["setup"] if "COLAB_RELEASE_TAG" in os.environ else []
    if run(["make", "--silent", *goals, *settings], SUITE) != 0:
        sys.exit("The build failed. `make setup`, in a terminal, installs what is missing.")


def add_magic(name: str, function: Callable[[str, str], None]) -> None:
    get_ipython().register_magic_function(function, "cell", name)


def save(cell: str, path: Path) -> str:
    """The empty first line stands for the cell's %% line, so that line numbers are the cell's."""
    path.write_text("\n" + cell, encoding="utf-8")
    return path.name


def work_folder(name: str) -> Path:
    folder = Path(f"work-{name}").resolve()
    folder.mkdir(exist_ok=True)
    return folder


class Warmups:
    """Gives the notebook `%%warmup N`."""

    def __init__(self) -> None:
        build(["warmup"], ["bin/warmup"])
        self.folder = work_folder("warmups")
        add_magic("warmup", self.check)
        print("Ready.")

    def check(self, number: str, cell: str) -> None:
        run([SUITE / "bin/warmup", number, save(cell, self.folder / "cell.cu")], self.folder)


class Lab:
    """Gives the notebook `%%kernel`, `%%solution` and `%%answers`."""

    def __init__(self, name: str) -> None:
        self.is_graded = (SUITE / name / "grading").exists()
        build([name, "cuemu"] + ["labgrade"] * self.is_graded, [f"LABS={name}", "all"])
        self.name, self.folder = name, work_folder(name)
        self.variant: int | None = None
        self.seed = 1
        self.has_gpu = all(map(shutil.which, ["nvcc", "nvidia-smi"])) and (
            subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode == 0
        )
        add_magic("kernel", self._run_whole_program)
        add_magic("solution", self._check_solution)
        add_magic("answers", self._save_answers)
        print("Ready. Kernels run on", "the GPU." if self.has_gpu else "the CPU emulator.")

    def show(self, picture: str) -> None:
        show(SUITE / self.name / picture)

    def run(self, flags: str = "") -> None:
        """The lab's own program, which runs its ladder."""
        run_and_show([SUITE / "bin" / self.name, *self._task(), *shlex.split(flags)], self.folder)

    def try_solution(self, flags: str = "") -> None:
        """One problem, with the flags of `labgrade run`."""
        self._labgrade("run", *shlex.split(flags))

    def hand_in(self, name: str) -> None:
        """Writes the report, and packs it with the solution."""
        answers = ["--answers", "answers.md"] * (self.folder / "answers.md").exists()
        if self._labgrade("report", "--name", name, "--output", "report.html", *answers) <= 1:
            self._labgrade("submit")
            print("Its folder is", self.folder)

    def _task(self) -> Words:
        variant: Words = [] if self.variant is None else ["--variant", self.variant]
        return ["--seed", self.seed, *variant]

    def _labgrade(self, command: str, *flags: str) -> int:
        words: Words = [SUITE / "bin/labgrade", command, self.name, "solution.cu", "--no-sandbox"]
        return run_and_show([*words, *self._task(), *flags], self.folder)

    def _run_whole_program(self, line: str, cell: str) -> None:
        """The line may hold a size, and flags of cuemu such as --sanitize."""
        words = shlex.split(line)
        size = [words.pop(0)] if words and words[0].isdigit() else []
        sources: Words = [
            f"-I{SUITE / 'common'}",
            SUITE / self.name / "host.c",
            save(cell, self.folder / "kernel.cu"),
            *sorted(SUITE.glob("common/basics/*.c")),
        ]
        if words or not self.has_gpu:
            run_and_show([SUITE / "bin/cuemu", *sources, *words, "--", *size], self.folder)
        elif run(["nvcc", "-arch=native", *sources, "-o", "program"], self.folder) == 0:
            run(["./program", *size], self.folder)

    def _check_solution(self, line: str, cell: str) -> None:
        save(cell, self.folder / "solution.cu")
        self._labgrade("check", *shlex.split(line))

    def _save_answers(self, _line: str, cell: str) -> None:
        (self.folder / "answers.md").write_text(cell, encoding="utf-8")
        print("Saved.")
