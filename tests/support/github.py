"""A stand-in for github.com and its GraphQL API, behind a proxy on loopback.

What the API knows is plain data: an object is a dict of its fields, and a field that takes
arguments is a dict of their values, joined by "/" in the order of their names.
"""

import json
import re

from support.proxy import Proxy
from support.server import reply

API = "https://api.github.com/graphql"
TOKEN = "ghs_hushgithub"


def typed(name, **fields):
    return {"__typename": name, **fields}


def repository(name, **fields):
    return {"nameWithOwner": name, "visibility": "PUBLIC", "isDisabled": False,
            "issueOrPullRequest": {}, "object": {}, "release": {}, **fields}


def execute(data, request):
    """Runs the little of GraphQL that is needed. hosts/check_github.py has the real thing."""
    words = re.findall(r"[$\w]+|[{}():]", request["query"].partition("{")[2])[::-1]
    errors = []

    def select(node, path):
        result = {}
        while (alias := words.pop()) != "}":
            name, arguments = alias, {}
            if words[-1] == ":":
                _, name = words.pop(), words.pop()
            if words[-1] == "(":
                words.pop()
                while (argument := words.pop()) != ")":
                    _, arguments[argument] = words.pop(), request["variables"][words.pop()[1:]]
            value = node and node[name]
            if node and arguments:
                value = value.get("/".join(str(arguments[each]) for each in sorted(arguments)))
                if not value:
                    errors.append({"type": "NOT_FOUND", "path": [*path, alias]})
            if words[-1] == "{":
                words.pop()
                value = select(value, [*path, alias])
            result[alias] = value
        return node and result

    return {"data": select(data, []), **({"errors": errors} if errors else {})}


def json_reply(value, status=200, delay=0, **headers):
    return reply(status, json.dumps(value), {"Content-Type": "application/json", **headers}, delay)


class GitHub(Proxy):
    delay = 0  # of each answer to a query

    def __init__(self, folder, execute=execute):
        super().__init__(folder, "github.com", "*.github.com", "other.org")
        self.data = {"repository": {}, "repositoryOwner": {}}
        self.execute, self.queries = execute, []
        self.routes[API] = self.answer_query

    def add(self, name, **fields):
        """Adds a repository that is found under `name`."""
        owner, short = name.split("/")
        self.data["repository"][f"{short}/{owner}"] = repository(name, **fields)

    def answer_query(self, handler):
        if handler.headers["Authorization"] != f"Bearer {TOKEN}":
            return json_reply({"message": "Bad credentials"}, 401)(handler)
        self.queries.append(json.loads(handler.body))
        json_reply(self.execute(self.data, self.queries[-1]), delay=self.delay)(handler)

    def pages(self):
        """What was asked for, apart from the API."""
        return [path for path in self.paths() if path != API]
