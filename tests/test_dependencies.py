"""pyproject.toml declares what the code imports, within bounds that can be met."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def declared(*extras):
    optional = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    requirements = map(Requirement, [*PROJECT["dependencies"], *optional])
    return {canonicalize_name(each.name): each.specifier for each in requirements}


def imported(sources):
    for source in sources:
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "extra"), [(["model"], "cluster"), (["tests", "benchmarks", "scripts"], "dev")]
)
def test_every_imported_package_is_declared(folders, extra):
    sources = [source for folder in folders for source in (ROOT / folder).rglob("*.py")]
    ours = {"twinsudoku", *folders, *(e.stem for name in folders for e in (ROOT / name).iterdir())}
    foreign = set(imported(sources)) - ours - sys.stdlib_module_names
    assert "numpy" in foreign
    homes, names = packages_distributions(), declared(extra).keys()
    assert [each for each in foreign if not names & {*map(canonicalize_name, homes[each])}] == []


def test_the_oldest_numpy_that_we_allow_suits_or_tools():
    (oldest,) = (each.version for each in declared()["numpy"] if each.operator == ">=")
    (theirs,) = (each for each in map(Requirement, requires("ortools")) if each.name == "numpy")
    assert oldest in theirs.specifier


def test_numba_has_an_upper_bound():
    assert "<" in {each.operator for each in declared()["numba"]}
