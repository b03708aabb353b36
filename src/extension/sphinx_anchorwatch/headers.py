"""linkcheck_request_headers and linkcheck_auth, as anchorwatch's --header."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Iterator, Mapping, Sequence

import requests

from . import pages
from .command import Command

# anchorwatch sends no other header to every host, since any other may hold a secret.
PUBLIC_HEADERS = ("accept", "accept-encoding", "accept-language", "cache-control", "dnt", "pragma",
                  "user-agent")


def scope_of(key: str) -> str:
    """To linkcheck a host stands for all its URLs, and any other key for one. So does URL#."""
    return key if re.fullmatch(r"\*|https?://[^/?#]+/?", key) else key.partition("#")[0] + "#"


def add_request_headers(command: Command, rules: Mapping[str, Mapping[str, Any]]) -> None:
    for key, headers in rules.items():
        for name, value in headers.items():
            if value is None:  # such as os.getenv("TOKEN") where that is not set
                continue
            if name.lower() in PUBLIC_HEADERS if key == "*" else re.match("https?://.", key):
                text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
                command.add_header(scope_of(key), name, text)
            else:
                command.unhonoured.append(f"linkcheck_request_headers[{key!r}][{name!r}]")


def prefixes_of(url: str) -> Iterator[str]:
    """Its host, then with one more path segment each time."""
    parts = re.split("[?#]", url)[0].rstrip("/").split("/")
    for count in range(3, len(parts) + 1):
        yield "/".join(parts[:count])


def auth_headers(url: str, auth: Any) -> dict[str, str]:
    """What requests would send first. Digest and the like send nothing before a challenge."""
    return dict(requests.Request("GET", url, auth=auth).prepare().headers)


def add_auth(command: Command, rules: Sequence[tuple[Any, Any]], folder: Path) -> None:
    """linkcheck picks a rule by a pattern, and --header by a prefix.

    So the site's links are matched here. Each gets the shortest prefix that its pattern matches,
    which lets the header follow a redirect nearby. No prefix may cover a link that has no rule.
    """
    patterns = [re.compile(pattern) for pattern, _ in rules]

    def rule_for(url: str) -> int | None:
        return next((index for index, each in enumerate(patterns) if each.match(url)), None)

    links = {link: rule_for(link) for link in pages.web_links(folder)}
    barred = {prefix for link, rule in links.items() if rule is None
              for prefix in prefixes_of(link)}
    chosen: dict[str, int] = {}
    failed = set()
    for link, rule in sorted(links.items()):
        if rule is None:
            continue
        prefixes = list(prefixes_of(link))
        fitting = [each for each in prefixes if rule_for(each + "/") == rule] + prefixes[-1:]
        prefix = next((each for each in fitting if each not in barred and "=" not in each), None)
        if prefix is None or chosen.setdefault(prefix, rule) != rule:
            failed.add(rule)
    for prefix, rule in chosen.items():
        try:
            headers = auth_headers(prefix, rules[rule][1])
        except requests.RequestException:  # not a URL, which the check will say
            continue
        for name, value in headers.items():
            command.add_header(prefix, name, value)
        if not headers and rules[rule][1]:
            failed.add(rule)
    command.unhonoured += [f"linkcheck_auth for {patterns[rule].pattern!r}"
                           for rule in sorted(failed)]
