"""The tests of net/test_github.py again, with GitHub's published schema running the queries.
NODE_PATH names where npm has put that."""

import json
import subprocess
import threading

import pytest

from net.test_github import *  # noqa: F401, F403
from support.program import TESTS, tool


@pytest.fixture(scope="module")
def execute():
    lock = threading.Lock()
    with subprocess.Popen([tool("node"), TESTS / "hosts/graphql.js"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        def run(data, request):
            with lock:
                print(json.dumps([data, request]), file=node.stdin, flush=True)
                return json.loads(node.stdout.readline())
        yield run


@pytest.mark.parametrize("query, variables", [
    ("{repositoryOwner(login:\"o\"){logon}}", {}),
    ("query($n:Int!){repository(owner:\"o\" name:\"r\"){issue(number:$n){id}}}", {"n": 2 ** 31})])
def test_the_schema_refuses_a_wrong_query(execute, query, variables):
    assert list(execute({}, {"query": query, "variables": variables})) == ["errors"]
