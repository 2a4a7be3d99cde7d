"""The benchmarks and the source files that the manual names are there."""

import re
from importlib.util import find_spec

from tests.support import ROOT


def test_the_performance_page_names_every_benchmark_and_no_other():
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    in_commands = re.findall(r"`python -m benchmarks (\w+)`", page)
    in_tables = re.findall(r"^\| `(\w+)` \|", page, re.M)
    folder = ROOT / "benchmarks"
    benchmarks = {
        path.relative_to(folder).parts[0].removesuffix(".py")
        for path in [*folder.glob("*.py"), *folder.glob("*/__init__.py")]
        if re.search(r"^def run\(", path.read_text("utf-8"), re.M)
    }
    assert {*in_commands, *in_tables} == benchmarks
    assert all(map(find_spec, re.findall(r"`python -m ([\w.]+)", page)))


def test_the_files_that_the_architecture_names_exist():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+\.(?:py|yaml))`", page)
    assert named
    assert [name for name in named if not any((ROOT / "coder").rglob(name))] == []
