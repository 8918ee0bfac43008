import signal

import harness
import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def gpu():
    harness.need_gpu()


def pytest_collection_modifyitems(items):
    """The slowest start first, and are spread out so that parallel workers get one each."""
    slow = [item for item in items if "sanitizer" in item.name]
    rest = [item for item in items if item not in slow]
    for place, item in enumerate(slow):
        rest.insert(2 * place, item)
    # These take turns on the GPU, and side by side would leave the workers waiting.
    graded = [item for item in rest if "labgrade" in item.nodeid and "gpu" in item.fixturenames]
    rest = [item for item in rest if item not in graded]
    for place, item in enumerate(graded):
        rest.insert(2 * len(slow) + place * len(rest) * 3 // (4 * len(graded)), item)
    items[:] = rest


def pytest_unconfigure(config):
    """Names each skip, and ends with the line of counts."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    stats = reporter.stats
    for report in stats.get("skipped", []):
        print(f"skipped {report.nodeid}: {report.longrepr[2].removeprefix('Skipped: ')}")
    passed, failed, errors, skipped = (
        len(stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped")
    )
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")


# A shell's background job ignores Ctrl-C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
