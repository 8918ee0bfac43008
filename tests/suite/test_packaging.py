"""make install, uninstall and dist. scripts/try-install does the same from a fresh build."""

import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from classroom import matrix_solution
from harness import LABS, ROOT, execute, need_checker

PREFIX = "/opt/Ann's labs"


def make(*words, expect=0, folder=ROOT):
    """As under sudo, so that nothing is built again."""
    done = execute(["make", "-C", folder, *words], {"SUDO_USER": "ann"})
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def places():
    return [f"PREFIX={PREFIX}", f"DESTDIR={Path.cwd()}/stage area"]


@pytest.fixture
def root():
    make("install", *places())
    return Path.cwd() / f"stage area{PREFIX}"


def files_in(folder):
    return {path.name for path in Path(folder).rglob("*") if path.is_symlink() or path.is_file()}


def test_an_install_works_where_it_is_moved(root):
    need_checker()
    commands = root.rename(Path.cwd() / "moved") / "bin"
    assert files_in(commands) == {*LABS, "cuemu", "warmup", "labgrade", "cuda-labs"}
    assert execute([commands / "lab3_matmul", "--sanitize", "--size=5"]).returncode == 0
    racy = commands / "../share/doc/cuda-labs/gallery/tile_overwritten.cu"
    assert "race" in execute([commands / "cuemu", "--sanitize", racy]).stderr
    copy = execute([commands / "warmup"]).stderr.splitlines()[-1]
    assert execute(["bash", "-c", copy]).returncode == 0
    assert " of 13 solved" in execute([commands / "warmup"]).stdout
    Path("right.cu").write_text(matrix_solution())
    done = execute([commands / "labgrade", "check", "lab4_tiled", "right.cu", "--backend=emu"])
    assert done.returncode == 0, done.stdout + done.stderr


def test_uninstall_takes_only_what_was_installed(root):
    (root / "share/doc/cuda-labs/notes.txt").write_text("mine")
    make("install", *places())
    make("uninstall", *places())
    assert files_in(root) == {"notes.txt"}
    assert "nothing is installed" in make("uninstall", *places(), expect=2).stderr

    (root / "bin/cuemu").write_text("another program")
    assert "bin/cuemu exists" in make("install", *places(), expect=2).stderr
    assert files_in(root) == {"notes.txt", "cuemu"}


def test_the_installed_manual_has_no_dead_link(root):
    for page in (root / "share/doc").rglob("*.md"):
        for path in re.findall(r"]\(([^):#]+\.(?:md|png|svg))[)#]", page.read_text()):
            assert (page.parent / path).exists(), (page, path)


def test_only_the_labs_in_the_makefile_are_installed():
    make("install", "LABS=lab3_matmul", *places())
    assert [name for name in files_in(".") if "lab2" in name] == []
    assert "lab3_matmul.emu" in files_in(".")


def test_man_pages_hold_every_flag(root):
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    for command in (root / "bin").iterdir():
        page = root / f"share/man/man1/{command.name}.1"
        shown = execute(["groff", "-ww", "-man", "-Tascii", "-P-cbu", page])
        assert shown.stderr == ""
        words = execute([command, "--help"]).stdout.split()
        assert {word for word in words if word.startswith("--")} <= set(shown.stdout.split())


def test_completion(root):
    def offered(*words):
        script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            complete -p "$1" >/dev/null && _cuda_labs && echo "${COMPREPLY[@]}" """
        source = root / "share/bash-completion/completions" / words[0]
        path = {"PATH": f"{root}/bin:{os.environ['PATH']}"}
        return execute(["bash", "-c", script, source, *words], path).stdout.split()

    assert offered("lab4_tiled", "--ti") == ["--tile", "--time-budget"]
    assert offered("lab4_tiled", "--kernel", "t") == ["textbook", "tuned"]
    assert offered("lab6_life", "--backend", "=") == ["auto", "gpu", "emu"]
    assert offered("lab6_life", "--output", "") == []
    assert offered("cuemu", "--ver") == ["--version"]
    assert offered("labgrade", "ch") == ["check"]
    assert offered("labgrade", "check", "m") == ["matinv_gj"]
    assert offered("labgrade", "check", "matinv_gj", "--js") == ["--json"]


def test_a_tarball_can_pack_itself_again():
    def pack(folder):
        path = Path(folder, make("-s", "dist", folder=folder).stdout.split()[-1])
        with tarfile.open(path) as archive:
            return path, sorted(archive.getnames())

    if not (ROOT / ".git").exists() and not (ROOT / "FILES").exists():
        pytest.skip("this is neither a clone nor an unpacked tarball")
    if (ROOT / ".git").exists() and execute(["git", "-C", ROOT, "ls-files", "--deleted"]).stdout:
        pytest.skip("files that git tracks have been deleted")
    path, names = pack(ROOT)
    top = path.name.removesuffix(".tar.gz")
    assert f"{top}/Makefile" in names and not [name for name in names if "/build/" in name]
    execute(["tar", "-xf", path])
    assert pack(top)[1] == names
