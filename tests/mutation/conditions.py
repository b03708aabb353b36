"""Finds the conditions of a C file with libclang, and wraps each in a call of the switch."""

import ctypes
import re
from typing import NamedTuple

from clang.cindex import CursorKind, Diagnostic, Index, conf

COMMENT = re.compile(rb"/\*.*?\*/", re.S)
KEYWORDS = {CursorKind.IF_STMT: b"if", CursorKind.WHILE_STMT: b"while", CursorKind.DO_STMT: b"do"}


class Condition(NamedTuple):
    file: str
    function: str
    line: int
    column: int
    start: int
    end: int
    text: str


def offset_of(location):
    """Unlike `location.offset`, this points into a macro's argument, and not at its name."""
    offset = ctypes.c_uint()
    conf.lib.clang_getFileLocation(location, None, None, None, ctypes.byref(offset))
    return offset.value


def span_of(node):
    return offset_of(node.extent.start), offset_of(node.extent.end)


def operator_of(node, source):
    """The text between a node's first two parts. One that a macro's body made has no operator."""
    if node.kind not in (CursorKind.BINARY_OPERATOR, CursorKind.CONDITIONAL_OPERATOR):
        return None
    first, second, *_ = node.get_children()
    return COMMENT.sub(b"", source[span_of(first)[1]:span_of(second)[0]]).strip()


def leaves_of(node, source):
    """`!(a && b)` has the leaves `a` and `b`, and `!a` is one."""
    parts = list(node.get_children())
    if operator_of(node, source) in (b"&&", b"||", b"?"):
        return [leaf for part in parts for leaf in leaves_of(part, source)]
    start, end = span_of(node)
    if len(parts) == 1 and (node.kind == CursorKind.UNEXPOSED_EXPR or
                            (node.kind == CursorKind.PAREN_EXPR and source[start] == ord("(")) or
                            (node.kind == CursorKind.UNARY_OPERATOR and source[start] == ord("!"))):
        if len(inner := leaves_of(parts[0], source)) > 1:
            return inner
    return [] if source[start:end] in (b"true", b"false", b"0", b"1") else [(start, end)]


def spans_in(function, source):
    for node in function.walk_preorder():
        operator = operator_of(node, source)
        if operator in (b"&&", b"||"):
            yield from leaves_of(node, source)
        elif operator == b"?":
            yield from leaves_of(next(node.get_children()), source)
        elif node.kind in KEYWORDS and source.startswith(KEYWORDS[node.kind], span_of(node)[0]):
            parts = list(node.get_children())
            yield from leaves_of(parts[node.kind == CursorKind.DO_STMT], source)


def find(top, file, flags):
    """The leaves of each `if`, `while` and `?:`, and the operands of each `&&` and `||`."""
    source = (top / file).read_bytes()
    unit = Index.create().parse(str(top / file), ["-xc", *flags])
    for problem in unit.diagnostics:
        if problem.severity >= Diagnostic.Error:
            raise SystemExit(str(problem))
    spans = {span: node.spelling for node in unit.cursor.get_children()
             if node.kind == CursorKind.FUNCTION_DECL and node.location.file.name == unit.spelling
             for span in spans_in(node, source)}
    return [Condition(file, function, source.count(b"\n", 0, start) + 1,
                      start - source.rfind(b"\n", 0, start), start, end,
                      " ".join(source[start:end].decode().split()))
            for (start, end), function in sorted(spans.items())]


def wrap(source, numbered):
    """`numbered` has the file's conditions, each after its number. One may lie within another."""
    insertions = []
    for number, each in numbered:
        insertions += [(each.start, -each.end, b"mutation_switch(%d, !!(" % number),
                       (each.end, 0, b"))")]
    for offset, _, text in sorted(insertions, reverse=True):
        source = source[:offset] + text + source[offset:]
    return b"int mutation_switch(int, int);\n#line 1\n" + source
