"""Running programs under the checker."""

import json
import tempfile
from pathlib import Path

from harness import cuemu, execute, need_checker

CHECKED = ("--sanitize", "--json", "--timeout", 100)
SHUFFLED = {"CUEMU_SHUFFLE": "5"}
KERNEL = """__global__ void k(int *g, int *flag) {{
__shared__ int s[64]; int t = threadIdx.x, b = blockIdx.x;
{}
}}
int main() {{ int *g, *flag; cudaMalloc(&g, 1024); cudaMalloc(&flag, 64);
cudaMemset(g, 0, 1024); cudaMemset(flag, 0, 64); k<<<{}>>>(g, flag);
cudaFree(g); cudaFree(flag); return 0; }}"""


def kernel(body, launch="2, 64", before=""):
    Path("k.cu").write_text(f"{before}\n{KERNEL.format(body, launch)}")
    return "k.cu"


def outcome_of(done):
    assert done.stdout, done.stderr
    outcome = json.loads(done.stdout)
    assert outcome["exit_code"] == done.returncode and outcome["error"] is None, done.stderr
    return outcome


def check(path, *flags, env=None):
    return outcome_of(cuemu(*CHECKED, path, *flags, env=env))


def labels(outcome):
    return [f"{'warning: ' * (f['severity'] == 'warning')}{f['kind']}" for f in outcome["findings"]]


def causes(outcome):
    return [finding["cause"] for finding in outcome["findings"]]


def quoted_lines(finding):
    return [
        Path(access["file"]).read_text().splitlines()[access["line"] - 1]
        for access in finding["accesses"]
    ]


class Cases:
    """Many small programs, each in a namespace of one large one, since compiling takes the time."""

    def __init__(self, sources, prelude=""):
        self.names = list(sources)
        parts = [f"namespace case{n} {{\n{text}\n}}" for n, text in enumerate(sources.values())]
        mains = ", ".join(f"case{n}::main" for n in range(len(parts)))
        start = f"int (*mains[])() = {{{mains}}};\n"
        start += "int main(int, char **argv) { return mains[atoi(argv[1])](); }"
        self.source = "\n".join([prelude, *parts, start])
        self.folder = None

    def run(self, name, *flags, env=None):
        self.folder = self.folder or tempfile.TemporaryDirectory()
        program = Path(self.folder.name, f"cases{len(flags)}")
        if not program.exists():
            source = Path(self.folder.name, "cases.cu")
            source.write_text(self.source)
            built = cuemu(source, *flags, "-o", program)
            assert built.returncode == 0, built.stderr
        return execute([program, self.names.index(name)], env)

    def check(self, name, env=None):
        need_checker()
        return outcome_of(self.run(name, *CHECKED, env=env))
