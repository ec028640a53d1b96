from importlib.metadata import version


def test_the_version_is_that_of_the_installed_package(run):
    assert run("--version") == (0, f"twinsudoku {version('twinsudoku')}\n", "")
