import os

import pytest

pytest.register_assert_rewrite("support")

from support.browser import start_browser  # noqa: E402
from support.program import Site  # noqa: E402
from support.server import Server  # noqa: E402


@pytest.fixture(autouse=True, scope="session")
def plain_environment():
    """Proxy variables apply to loopback too, and NO_COLOR would change reports."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "NO_COLOR":
            del os.environ[name]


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


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(key, [])) for key in ("passed", "failed", "error", "skipped"))
    tail = f", {skipped} skipped" if skipped else ""
    print(f"{passed} passed, {failed + errors} failed{tail}")
