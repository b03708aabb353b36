"""Brings the published pages up to date, and writes nothing if they are."""

from __future__ import annotations

import logging
import os
import pickle
import re
from pathlib import Path
from typing import Any, Iterable

from sphinx.application import Sphinx
from sphinx.environment import CONFIG_OK, BuildEnvironment

from .published import built_at, time_of


def doctree_file(env: BuildEnvironment, document: str) -> Path:
    return Path(env.doctreedir, f"{document}.doctree")


def has_same_settings(builder: Any, pages: Path) -> bool:
    """Whether Sphinx's records show that the pages were made with this run's settings and tags.

    .buildinfo has those for writing, and the stored environment those for reading. If another
    builder has read every document since, the environment says nothing of the pages.
    """
    ours, env = builder.create_build_info(), builder.env
    record = (pages / ".buildinfo").read_text("latin-1") if time_of(pages / ".buildinfo") else ""
    return (f"config: {ours.config_hash}\ntags: {ours.tags_hash}\n" in record
            and env.config_status == CONFIG_OK
            and any(time_of(doctree_file(env, name)) <= built_at(pages) for name in env.all_docs))


def outline(env: BuildEnvironment) -> object:
    """What any page may show of other documents, in its navigation or its cross-references."""
    return ({document: str(contents) for document, contents in env.tocs.items()},
            {tuple(map(str, row)) for domain in env.domains.values()
             for row in domain.get_objects()})


def contents_of(doctree: Path) -> int | None:
    """A hash, without the addresses in memory that some attributes show."""
    if not doctree.exists():
        return None
    return hash(re.sub(" at 0x[0-9A-Fa-f]+", "", pickle.loads(doctree.read_bytes()).pformat()))


def has_edited_source(env: BuildEnvironment, built: int) -> bool:
    """What was written during this run is generated, and may be the same as before."""
    record = logging.makeLogRecord({})  # it knows when Python loaded logging, before conf.py ran
    started = record.created * 1e9 - record.relativeCreated * 1e6
    sources = {*map(env.doc2path, env.all_docs), *getattr(env, "breathe_file_state", ()),
               *(name for each in env.dependencies.values() for name in each)}
    return any(built < time_of(Path(env.srcdir, name)) < started for name in sources)


def has_lost_image(env: BuildEnvironment) -> bool:
    """Its document reads the same without it, but the page does not."""
    return not all(Path(env.srcdir, name).exists() for name in env.images)


def has_new_shared_input(app: Sphinx, env: BuildEnvironment, pages: Path) -> bool:
    """Files to copy, or viewcode's pages if they were deleted."""
    if any(getattr(env, "_viewcode_modules", {}).values()) and not (pages / "_modules").exists():
        return True
    tops = [Path(app.confdir, each)
            for each in (*app.config.html_static_path, *app.config.html_extra_path)]
    files = [*tops, *(file for top in tops if top.is_dir() for file in top.rglob("*"))]
    return max(map(time_of, files), default=0) > built_at(pages)


class Update:
    """Stands between the HTML builder's steps. By itself Sphinx writes too little after a change to
    a heading or a toctree. And it writes too much when nothing has changed: the indexes, documents
    that failed to import something, and all that Exhale or the like generate anew in each run."""

    def __init__(self, app: Sphinx, builder: Any, pages: Path) -> None:
        self.builder, self.env = builder, builder.env
        self.is_needed = (not has_same_settings(builder, pages) or has_lost_image(self.env)
                          or has_new_shared_input(app, self.env, pages))
        self.outdated = {app.config.root_doc}  # older versions of Sphinx need one to do anything
        self.old_outline: object = None
        self.old_doctrees: dict[Path, tuple[int, int | None]] = {}  # the time and the contents
        self.find_outdated, self.read, self.write, self.finish = (
            builder.get_outdated_docs, builder.read, builder.write, builder.finish)
        builder.get_outdated_docs, builder.read, builder.write, builder.finish = (
            self.list_outdated, self.read_and_compare, self.write_if_needed, lambda: None)
        app.connect("env-purge-doc", self.before_reading, priority=0)

    def list_outdated(self) -> set[str]:
        builder = self.builder
        # These have no page, or another builder has read a changed docstring or included file.
        behind = {name for name in self.env.found_docs if time_of(doctree_file(self.env, name))
                  > time_of(Path(builder.get_outfilename(name)))}
        built = built_at(Path(builder.outdir))
        self.is_needed |= (bool(behind) or has_edited_source(self.env, built)
                           or builder.templates.newest_template_mtime() * 1e9 > built)
        self.outdated |= {*self.find_outdated(), *behind}
        return self.outdated

    def before_reading(self, app: Sphinx, env: BuildEnvironment, document: str) -> None:
        self.old_outline = self.old_outline or outline(env)
        if not self.is_needed:
            file = doctree_file(env, document)
            self.old_doctrees.setdefault(file, (time_of(file), contents_of(file)))

    def read_and_compare(self) -> Any:
        documents = set(self.env.all_docs)
        updated = self.read()
        self.is_needed = self.is_needed or documents != set(self.env.all_docs) or any(
            contents_of(file) != contents for file, (_, contents) in self.old_doctrees.items())
        if self.is_needed:
            if self.old_outline and self.old_outline != outline(self.env):
                self.outdated = self.env.found_docs
            return updated
        for file, (time, _) in self.old_doctrees.items():
            os.utime(file, ns=(time, time))
        return []  # so Sphinx does not store the environment either

    def write_if_needed(self, names: Iterable[str] | None, updated: list[str], method: str) -> None:
        self.is_needed |= method != "update"  # with -a, or with files named
        if self.is_needed:
            self.builder.finish = self.finish
            self.write(self.outdated if method == "update" else names, updated, method)
