"""The model-written sample solutions. Each names its lab and variant in its first line."""

import json
import re

import harness
from classroom import LABGRADE


def judge(lab, *words, backend="emu"):
    done = harness.execute([LABGRADE, "check", lab, *words, "--json", "--backend", backend])
    assert done.returncode in (0, 1), done.stderr
    found = json.loads(done.stdout)
    assert found["passed"] == (done.returncode == 0)
    return found


def judge_sample(path, *more, **options):
    lab, variant = re.match(r"/\* (\w+) ?(\d*):", path.read_text()).groups()
    return judge(lab, path, *more, *(["--variant", variant] if variant else []), **options)
