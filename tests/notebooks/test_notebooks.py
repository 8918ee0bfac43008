"""The notebooks, run from their first cell to their last by Jupyter's own client."""

import html
import sys
from pathlib import Path

import pytest
from harness import LABS, ROOT, execute, need_blank_starter, need_checker


def opened(name):
    need_checker()
    pytest.importorskip("ipykernel", reason="Jupyter's ipykernel is not installed")
    pytest.importorskip("nbclient", reason="Jupyter's nbclient is not installed")
    import nbformat

    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4)
    nbformat.validate(notebook)
    set_up = cell_of(notebook, "SUITE")
    set_up.source = set_up.source.replace('".."', repr(str(ROOT)), 1)
    return notebook


def cell_of(notebook, start):
    return next(c for c in notebook.cells if c.cell_type == "code" and c.source.startswith(start))


def run_all(notebook):
    import nbclient

    nbclient.NotebookClient(notebook, timeout=600, startup_timeout=300).execute()


def printed(notebook, start):
    return "".join(output.get("text", "") for output in cell_of(notebook, start).outputs)


def shown(notebook, start):
    return [kind for out in cell_of(notebook, start).outputs for kind in out.get("data", {})]


def test_they_follow_the_sheets():
    assert execute([sys.executable, ROOT / "notebooks/generate.py", "."]).returncode == 0
    for name in ["warmups", *LABS]:
        is_same = (
            Path(f"{name}.ipynb").read_bytes() == (ROOT / f"notebooks/{name}.ipynb").read_bytes()
        )
        assert is_same, f"{name}.ipynb is out of date: run make notebooks"


def test_the_warm_ups():
    notebook = opened("warmups")
    (answer,) = ROOT.glob("warmups/03*/answer.cu")
    cell_of(notebook, "%%warmup 3").source = "%%warmup 3\n" + answer.read_text()
    cell_of(notebook, "%%warmup 4").source = "%%warmup 4\n\nwrong wrong;"
    between = tuple(f"%%warmup {number}\n" for number in range(5, 13))  # as in tests/warmups
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(between)]
    run_all(notebook)
    assert "Not yet" in printed(notebook, "%%warmup 13")
    assert "olved" in printed(notebook, "%%warmup 3") and "Not yet" not in printed(
        notebook, "%%warmup 3"
    )
    assert "cell.cu:3" in printed(notebook, "%%warmup 4")


@pytest.mark.parametrize("lab", [lab for lab in LABS if lab != "lab5_fractal"])
def test_a_lab_as_it_comes(lab):
    need_blank_starter(lab)
    notebook = opened(lab)
    # Every lab has these cells alike, and the next test runs them.
    notebook.cells = [
        c
        for c in notebook.cells
        if not c.source.startswith(("lab.hand_in", "%%solution", "lab.try"))
    ]
    run_all(notebook)
    assert "PASSED" in printed(notebook, "%%kernel") and "PASSED" in printed(notebook, "lab.run")
    last_run = [c for c in notebook.cells if c.source.startswith("lab.run")][-1]
    assert "Estimates for" in last_run.outputs[-1]["data"]["text/html"]


def test_a_lab_is_solved_drawn_and_packed():
    notebook = opened("lab5_fractal")
    solution = (ROOT / "tests/labgrade/solutions/lab5_fractal.cu").read_text()
    kernel = cell_of(notebook, "%%kernel")
    kernel.source = kernel.source.replace("%%kernel", "%%kernel 20 --sanitize").replace(
        "x >= side ||", ""
    )
    cell_of(notebook, "%%solution").source = "%%solution\n" + solution
    cell_of(notebook, "%%answers").source += "\nBecause <b> is bold."
    run_all(notebook)
    assert "out of bounds" in printed(notebook, "%%kernel")
    assert "PASSED" in printed(notebook, "%%solution")
    assert "image/png" in shown(notebook, "lab.try") and "text/html" in shown(
        notebook, "lab.hand_in"
    )
    report = Path("work-lab5_fractal/report.html").read_text()
    assert "<b> is bold" not in report and "Because <b> is bold." in html.unescape(report)
    assert Path("work-lab5_fractal/lab5_fractal.tar.gz").exists()


def test_a_missing_suite_is_said_so():
    notebook = opened("lab2_device")
    import nbclient

    set_up = cell_of(notebook, "SUITE")
    set_up.source = set_up.source.replace(str(ROOT), "missing.tar.gz")
    with pytest.raises(nbclient.exceptions.CellExecutionError, match="The suite is not there"):
        run_all(notebook)
