"""--report: its pages, as a real browser lays them out."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, cuemu, execute, need_checker, run

# Added to a copy of the page, this leaves what the browser made of it in the title.
PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const leaves = (inner, outer) => inner.left < outer.left - 2 || inner.right > outer.right + 2 ||
    inner.top < outer.top - 2 || inner.bottom > outer.bottom + 2;
document.title = JSON.stringify({
    text: document.body.innerText,
    scripts: all("script").length - 1,
    fetched: performance.getEntriesByType("resource").length,
    too_wide: document.documentElement.scrollWidth > innerWidth,
    shapes: all(".cuemu svg").map(svg =>
        svg.getBoundingClientRect().height > 20 && svg.childElementCount),
    cut_off: all(".cuemu svg text").filter(text => leaves(text.getBoundingClientRect(),
        text.ownerSVGElement.getBoundingClientRect())).map(text => text.textContent),
    worst: all(".worst").map(row => row.innerText),
});
</script>"""


def seen_in_a_browser():
    page = Path("page.html").read_text()
    assert len(page.encode()) < 2_000_000 and not re.search(r'(src|href)="(?!data:|#)', page)
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("Chromium is not installed")
    Path("probed.html").write_text(page + PROBE)
    flags = "--headless --no-sandbox --disable-gpu --window-size=1100,900"
    flags += " --user-data-dir=profile --dump-dom"
    done = execute([browser, *flags.split(), Path("probed.html").resolve().as_uri()])
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout, re.S)[1]))
    assert not (seen["scripts"] or seen["fetched"] or seen["too_wide"] or seen["cut_off"]), seen
    assert seen["shapes"] and all(seen["shapes"])
    return seen


def page_of(source, *flags):
    need_checker()
    if "\n" in source:
        Path("k.cu").write_text(source)
    cuemu(*flags, "--report", "page.html", "k.cu" if "\n" in source else ROOT / source)
    return seen_in_a_browser()


def test_a_slow_kernel_s_page_says_why():
    seen = page_of("gallery/transpose.cu", "--profile")
    assert any("to[x * W + y] = from[y * W + x];" in row for row in seen["worst"])
    for words in ["32 whole sectors", "same banks", "time line", "roofline", "not from a clock"]:
        assert words in seen["text"]


def test_faults_and_branches_are_drawn_and_source_text_stays_text():
    trap = "/* </code></td><script>document.body.remove()</script> &amp; */"
    source = f"""__global__ void racing(int *a) {{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1; {trap}
    if (threadIdx.x % 3 == 0) a[threadIdx.x] = tile[63 - threadIdx.x];
}}
__global__ void overrun(int *a) {{ a[threadIdx.x + 1] = 2; }}
int main() {{ int *a; cudaMalloc(&a, 256); racing<<<1, 64>>>(a); overrun<<<1, 64>>>(a); }}"""
    seen = page_of(source, "--sanitize", "--profile")
    for words in [
        trap,
        "race",
        "out of bounds",
        "a[threadIdx.x + 1] = 2;",
        "The lanes parted in 2 of 2",
    ]:
        assert words in seen["text"]


def test_a_large_run_gives_a_small_page():
    lines = "".join(f"if (t % {n + 2}) a[t * {n} % 4096] += 1; // {'x' * 300}\n" for n in range(25))
    source = f"""template <int N> __global__ void k(int *a) {{ int t = threadIdx.x;\n{lines}}}
template <int N> void all(int *a) {{ k<N><<<1, 64>>>(a); if constexpr (N > 0) all<N - 1>(a); }}
__global__ void idle() {{}}
int main() {{ int *a; cudaMallocManaged(&a, 16384); all<13>(a);
for (int i = 0; i < 20000; i++) idle<<<1, 1>>>(); }}"""
    assert "left out" in page_of(source, "--sanitize", "--profile")["text"]


def test_a_lab_s_report_has_the_same_pictures():
    need_checker()
    flags = ["--backend", "emu", "--size", 200, "--expr", "AB", "--kernel", "global,textbook"]
    run("lab4_tiled", *flags, "--estimate", "--report", "page.html")
    text = seen_in_a_browser()["text"]
    assert all(words in text for words in ["Inside global", "Inside textbook", "not checked"])


def test_a_page_that_cannot_be_written_is_said_so():
    need_checker()
    done = cuemu("--profile", "--report", "missing/page.html", ROOT / "gallery/transpose.cu")
    assert done.returncode in (2, 3) and "missing/page.html" in done.stderr
    assert cuemu("--profile", "--report", "k.cu", ROOT / "gallery/transpose.cu").returncode == 2
