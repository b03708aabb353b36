"""Writes Python's regular expressions in PCRE2's syntax, which anchorwatch reads.

The two differ in many small ways: \\u4e00, {,5}, \\Z, and whether \\w knows more than ASCII. So a
pattern is read by Python's own parser, and each part is written anew. The result has no space in
it, and no flag that reaches beyond it.
"""

from __future__ import annotations

import importlib
import re
import sys
from dataclasses import dataclass
from typing import Any, Iterable

parser = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")

# What stands within [] for \d, \s and \w.
ASCII_CLASSES = {"DIGIT": "0-9", "SPACE": r"\t-\r\x20", "WORD": "0-9A-Za-z_"}
UNICODE_CLASSES = {"DIGIT": r"\p{Nd}", "SPACE": r"\t-\r\x1c-\x1f\x85\p{Z}", "WORD": r"\p{L}\p{N}_"}
REPEAT_SUFFIXES = {"MAX_REPEAT": "", "MIN_REPEAT": "?", "POSSESSIVE_REPEAT": "+"}
REPEAT_SIGNS = {"{0,}": "*", "{1,}": "+", "{0,1}": "?"}
TEXTS_PER_PATTERN = 50  # PCRE2 limits a pattern's size


def literal(text: str) -> str:
    """A pattern that matches just this text."""
    return "".join(c if c.isascii() and (c.isalnum() or c in "_/:")
                   else f"\\{c}" if "!" <= c <= "~" else f"\\x{{{ord(c):x}}}" for c in text)


def any_of(texts: Iterable[str]) -> list[str]:
    """Groups that together match just these texts."""
    literals = sorted(map(literal, texts))
    return [f"(?:{'|'.join(literals[first:first + TEXTS_PER_PATTERN])})"
            for first in range(0, len(literals), TEXTS_PER_PATTERN)]


def named_class(category: Any, flags: int) -> tuple[str, bool]:
    """Its members, and whether it stands for all other characters, as \\D does."""
    members = ASCII_CLASSES if flags & re.ASCII else UNICODE_CLASSES
    return members[category.name.rpartition("_")[2]], "_NOT_" in category.name


def character_class(items: Iterable[tuple[Any, Any]], flags: int) -> str:
    members, complements, negated = "", [], False
    for kind, value in items:
        if kind.name == "NEGATE":
            negated = True
        elif kind.name == "LITERAL":
            members += literal(chr(value)).replace(":", r"\:")  # [:x:] is a class of POSIX's
        elif kind.name == "RANGE":
            members += "-".join(literal(chr(each)).replace(":", r"\:") for each in value)
        else:
            named, is_complement = named_class(value, flags)
            if is_complement:
                complements.append(f"[^{named}]")
            else:
                members += named
    if not complements:
        return f"[{'^' * negated}{members}]"
    choice = "|".join(complements + [f"[{members}]"] * bool(members))
    return f"(?:(?!{choice})(?s:.))" if negated else f"(?:{choice})"


@dataclass
class Writer:
    start: str
    end: str

    def sequence(self, nodes: Iterable[tuple[Any, Any]], flags: int) -> str:
        return "".join(self.node(kind.name, value, flags) for kind, value in nodes)

    def node(self, kind: str, value: Any, flags: int) -> str:
        if kind == "LITERAL":
            return literal(chr(value))
        if kind == "NOT_LITERAL":
            return f"[^{literal(chr(value))}]"
        if kind == "ANY":
            return "(?s:.)" if flags & re.DOTALL else "."
        if kind == "IN":
            return character_class(value, flags)
        if kind == "CATEGORY":
            return character_class([(parser.CATEGORY, value)], flags)
        if kind == "AT":
            return self.position(value.name, flags)
        if kind == "GROUPREF":
            return f"\\g{{{value}}}"
        if kind == "FAILURE":
            return "(?!)"
        if kind in REPEAT_SUFFIXES:
            return self.repeat(value, flags) + REPEAT_SUFFIXES[kind]
        return self.group(kind, value, flags)

    def position(self, name: str, flags: int) -> str:
        if name.startswith("AT_BEGINNING"):
            return self.start
        if name.startswith("AT_END"):
            return self.end
        word = character_class([(parser.CATEGORY, parser.CATEGORY_WORD)], flags)
        after_word, after_other = ("!", "=") if name == "AT_BOUNDARY" else ("=", "!")
        return f"(?(?<={word})(?{after_word}{word})|(?{after_other}{word}))"

    def repeat(self, value: Any, flags: int) -> str:
        least, most, nodes = value
        body = self.sequence(nodes, flags)
        if len(nodes) != 1 or nodes[0][0].name not in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
            body = f"(?:{body})"
        count = f"{{{least},{'' if most == parser.MAXREPEAT else most}}}"
        return body + REPEAT_SIGNS.get(count, count)

    def group(self, kind: str, value: Any, flags: int) -> str:
        if kind == "BRANCH":
            return f"(?:{'|'.join(self.sequence(each, flags) for each in value[1])})"
        if kind == "SUBPATTERN":
            number, added, removed, nodes = value
            if added & re.UNICODE:
                removed |= re.ASCII
            body = self.sequence(nodes, (flags | added) & ~removed)
            case = "i" if added & re.IGNORECASE else "-i" if removed & re.IGNORECASE else ""
            return f"({body})" if number else f"(?{case}:{body})"
        if kind in ("ASSERT", "ASSERT_NOT"):
            direction, nodes = value
            opening = ("<" if direction < 0 else "") + ("=" if kind == "ASSERT" else "!")
            return f"(?{opening}{self.sequence(nodes, flags)})"
        if kind == "ATOMIC_GROUP":
            return f"(?>{self.sequence(value, flags)})"
        if kind == "GROUPREF_EXISTS":
            number, if_set, if_not = value
            return (f"(?({number}){self.sequence(if_set, flags)}"
                    f"|{self.sequence(if_not or [], flags)})")
        raise re.error(f"{kind} cannot be passed to anchorwatch")


def translate(pattern: str | re.Pattern[str], start: str = "^", end: str = "$") -> str:
    """A group that matches what the pattern does, with `start` and `end` for its ^ and $.

    What stands around it must capture nothing, so that its groups keep their numbers.
    """
    compiled = re.compile(pattern)
    body = Writer(start, end).sequence(parser.parse(compiled.pattern, compiled.flags),
                                       compiled.flags)
    return f"(?{'i' if compiled.flags & re.IGNORECASE else ''}:{body})"
