"""linkcheck_request_headers and linkcheck_auth, as anchorwatch's --header."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Iterable, Iterator, Mapping, Sequence

import requests
from docutils import nodes
from sphinx.application import Sphinx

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


def linkcheck_urls(app: Sphinx) -> set[str]:
    """What linkcheck would request: the documents' links, and not those of a theme or raw HTML."""
    def is_listed(text: str, patterns: Iterable[Any]) -> bool:
        return any(re.match(pattern, text) for pattern in patterns)

    urls = {node.get("refuri") or node.get("uri") or ""
            for name in app.env.found_docs
            if not is_listed(name, getattr(app.config, "linkcheck_exclude_documents", ()))
            for node in elements(app.env.get_doctree(name))}
    # A stored document does not have the links that intersphinx makes of its references.
    if bases := tuple(base.rstrip("/") + "/" for base in getattr(app.env, "intersphinx_cache", ())):
        urls |= {url for url in pages.typed_links(Path(app.outdir)) if url.startswith(bases)}
    return {url for url in urls if not is_listed(url, app.config.linkcheck_ignore)}


def elements(parent: nodes.Element) -> Iterator[nodes.Element]:
    for child in parent.children:
        if isinstance(child, nodes.Element):
            yield child
            yield from elements(child)


def add_auth(command: Command, rules: Sequence[tuple[Any, Any]], app: Sphinx) -> None:
    """linkcheck picks a rule by a pattern, and --header by a prefix.

    So linkcheck's links are matched here. Each gets the shortest prefix that its pattern matches,
    which lets the header follow a redirect nearby. No prefix may cover a link that has no rule.
    """
    patterns = [re.compile(pattern) for pattern, _ in rules]

    def rule_for(url: str) -> int | None:
        return next((index for index, each in enumerate(patterns) if each.match(url)), None)

    try:
        requested = linkcheck_urls(app)
    except OSError:  # the pages were built elsewhere, and are checked as they are
        command.unhonoured.append("linkcheck_auth, without the doctrees of these pages")
        return
    # A share button matches a pattern for a host by the address in its query.
    links = {link: rule_for(link if link in requested else link.partition("?")[0])
             for link in pages.web_links(Path(app.outdir))}
    barred = {prefix for link, rule in links.items() if rule is None
              for prefix in prefixes_of(link)}
    chosen: dict[str, int] = {}
    failed = set()
    for link, rule in sorted(links.items()):
        if rule is None or link not in requested:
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
            # A login in the link itself is not for the command line.
            command.add_header(re.sub("//[^/]*@", "//", prefix, count=1), name, value)
        if not headers and rules[rule][1]:
            failed.add(rule)
    command.unhonoured += [f"linkcheck_auth for {patterns[rule].pattern!r}"
                           for rule in sorted(failed)]
