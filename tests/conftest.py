import os

import pytest

pytest.register_assert_rewrite("support")

from support.browser import start_browser  # noqa: E402
from support.program import Site  # noqa: E402
from support.server import Server, drop_proxies_and_tokens  # noqa: E402

CHEAP_FIXTURES = ("plain_environment", "tmp_path_factory", "pytestconfig")


@pytest.fixture(autouse=True, scope="session")
def plain_environment():
    """NO_COLOR would change reports."""
    drop_proxies_and_tokens()
    os.environ.pop("NO_COLOR", None)


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "html")


@pytest.fixture
def servers():
    started = []

    def start(**options):
        started.append(Server(**options))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def server(servers):
    return servers()


@pytest.fixture(scope="session")
def browser():
    driver = start_browser()
    yield driver
    driver.quit()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Many tests wait for a server or a time-out, so there are more workers than cores."""
    return min(2 * os.cpu_count(), 16)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keeps the tests that share a fixture, such as a Sphinx build or the browser, in one worker,
    so that it is made once."""
    for item in items:
        shared = [f"{fixture.func.__module__}.{name}"
                  for name, (*_, fixture) in item._fixtureinfo.name2fixturedefs.items()
                  if fixture.scope != "function" and name not in CHEAP_FIXTURES]
        if shared:
            item.add_marker(pytest.mark.xdist_group(shared[0]))


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(key, [])) for key in ("passed", "failed", "error", "skipped"))
    tail = f", {skipped} skipped" if skipped else ""
    print(f"{passed} passed, {failed + errors} failed{tail}")
