"""Writes random sources that have URLs in every context, as links and as code."""

import itertools

SITE = "https://d.acme.org/"
WORDS = ["the", "wheel", "größe", "字", "a-b", "x_y", "2 * 3", "(see)", "f(*)", "end.", "a, b"]
# What a server may put at the end of a new address.
TAILS = ["", "-", "&", "#", "_", ".", "(1)", ")", "*/", "*a*", ",b", "'", "a_/b", "&copy;", "??/",
         ":", "/" + "long" * 12]


def indented(lines, first, rest=None):
    rest = " " * len(first) if rest is None else rest
    return [first + lines[0]] + [(rest + line).rstrip() for line in lines[1:]]


def width(line):
    return len(line) + line.count("字")


def padded(line, size):
    return line + " " * (size - width(line))


class Writer:
    def __init__(self, random):
        self.random, self.numbers, self.moves = random, itertools.count(), {}

    def url(self):
        number = next(self.numbers)
        old = f"{SITE}old/{number}/p"
        self.moves[old] = f"{SITE}t.html?n={number}x{self.random.choice(TAILS)}"
        return old

    def fill(self, pattern):
        """Each U becomes a new URL, and N a new name, the same for one pattern."""
        name = f"n{next(self.numbers)}"
        first, *rest = pattern.replace("N", name).split("U")
        return first + "".join(self.url() + part for part in rest)

    def line(self):
        return " ".join(self.fill(self.random.choice(self.random.choice([WORDS, self.INLINE])))
                        for _ in range(self.random.randint(1, 3)))

    def paragraph(self):
        return ["So " + self.line() for _ in range(self.random.randint(1, 2))]

    def blocks(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += [""] + (self.block(depth - 1) if depth else self.paragraph())
        return lines[1:]

    def pattern(self, patterns):
        return self.fill(self.random.choice(patterns)).split("\n")


class Rst(Writer):
    INLINE = ["U", "U.", "(U)", "<U>", "`N <U>`_", "`a b <U>`__", "`<U>`__", "``U``", "*see U*",
              "**U**", "`U`", ":literal:`U`", "\\*U", "x*U", "'*' U", "``a``\\ U"]
    LEAVES = [
        "So N_.\n\n.. _N: U", "So `a N`_\n\n.. _a\n   N: U", "So `a::N`_\n\n.. _a::N:\n   U",
        "So a__\n\n__ U", "So |N|\n\n.. |N| replace:: `a <U>`__", "So::\n\n  U\n\nSo U",
        "So::\n\n> U\n> U", ".. comment U\n   U", ">>> U\nU", ".. code:: sh\n\n   U",
        ".. image:: a.png\n   :alt: U\n   :target: U", "| So U\n| So\n  U", "-v  So U\n--all  U",
        ".. parsed-literal::\n\n   a U", ".. admonition:: So U\n\n   U", ".. note :: So\n   U",
        '.. csv-table::\n   :header: U, "a"\n\n   U, "So, ""a"" U"', "So [#N]_\n\n.. [#N] U"]

    def block(self, depth):
        kind = self.random.randrange(12)
        if kind < 4:
            return self.pattern(self.LEAVES)
        if kind < 7:
            marker = self.random.choice(["- ", "1. ", "(a) ", "#. ", "*   "])
            return indented(self.blocks(depth), marker)
        if kind < 9:
            head = self.random.choice([":field:", ".. note::\n", "So " + self.line(), "So\n"])
            return head.split("\n") + indented(self.paragraph() + [""] + self.blocks(depth), "   ")
        return self.grid_table(depth) if kind < 11 else self.simple_table(depth)

    def cells(self, depth):
        rows = [[self.blocks(depth // 2) for _ in range(2)] for _ in range(2)]
        sizes = [max(width(line) for row in rows for line in row[column]) + self.random.randrange(3)
                 for column in range(2)]
        return rows, sizes

    def grid_table(self, depth):
        rows, sizes = self.cells(depth)
        rule = "+" + "+".join("-" * (size + 2) for size in sizes) + "+"
        lines = [rule]
        for row in rows:
            lines += [f"| {padded(left, sizes[0])} | {padded(right, sizes[1])} |"
                      for left, right in itertools.zip_longest(*row, fillvalue="")] + [rule]
        span = self.random.randrange(3)
        if span == 1:
            lines += [f"| {padded('So ' + self.url(), len(rule) - 4)} |"[:len(rule) - 1] + "|",
                      rule]
        elif span == 2:
            lines[-1] = "| " + " " * sizes[0] + " +" + "-" * (sizes[1] + 2) + "+"
            lines += [f"| {padded('', sizes[0])} | {padded('a', sizes[1])} |", rule]
        return lines

    def simple_table(self, depth):
        rows = [(self.line(), self.paragraph() + [""] + self.blocks(depth // 2)) for _ in range(2)]
        size = max(width(left) for left, _ in rows) + 3 + self.random.randrange(3)
        rule = "=" * size + "  ==="
        lines = [rule]
        for left, right in rows:
            lines += indented(right, padded("So " + left, size + 2), " " * (size + 2))
        return lines + [rule]

    def document(self):
        title = "So " + self.line()
        return [title, "=" * width(title), ""] + self.blocks(3)


class Markdown(Writer):
    INLINE = ["<U>", "[a](U)", "[a *b*](<U>)", '[a](U "b")', "![a](U)", "`U`", "``a ` <U>``",
              "[`a]`](U)", "[![a](U)](U)", '<a href="U">a</a>', "\\[a]", "<!-- <U> -->",
              "*[a](U)*"]
    LEAVES = [
        "So [a][N]\n\n[N]: U", "So [N]\n\n[N]:\n  <U> 'a'", "```\n<U>\n```",
        "~~~~ sh\n~~~\n<U>\n~~~~",
        "So\n\n    <U>", "# So <U>", "So <U>\n---", "| a | b |\n|---|---|\n| <U> | `<U>` |",
        "<!--\n<U>\n-->", "<pre>\n<U>\n</pre>", '<div>\n<a href="U">a</a>\n</div>', "***",
        "> ```\n> <U>\n\n```\n<U>\n```\n<U>", "- ```\n  <U>\n\nSo <U>", "> So\n<U>", "So\n    <U>",
        "```{code-block} sh\n<U>\n```"]

    def block(self, depth):
        kind = self.random.randrange(8)
        if kind < 4:
            return self.pattern(self.LEAVES)
        if kind < 6:
            return indented(self.blocks(depth), self.random.choice(["- ", "1. ", "7)  ", "*   "]))
        if kind < 7:
            return indented(self.blocks(depth), "> ", "> ")
        fence = "`" * (4 + depth)
        return [fence + "{note}"] + self.blocks(depth) + [fence]

    def document(self):
        # In a list, markdown-it ends a comment at a blank line, though CommonMark does not.
        return self.pattern(["<!--\n\n<U>\n-->\n"]) + self.blocks(3)


class Doxygen(Writer):
    LEAVES = ["See U", "See U.", "\\see U", "See <U>", 'See <a href="U">a</a>', "See [a](U)",
              "\\code\nU\n\\endcode", "- See U\n- [a](U)"]

    def document(self):
        lines = []
        for _ in range(3):
            text = self.pattern(self.LEAVES) + [""] + self.pattern(self.LEAVES)
            lines += indented(self.random.choice([
                ["/**"] + indented(text, " * ", " * ") + [" */"], indented(text, "/// ", "/// "),
                ["/*!"] + indented(text, "    ") + ["*/"]]), self.random.choice(["", "    "]))
            lines += self.fill('void N(void); // U\n/* U */\nint a_N = sizeof("U");').split("\n")
        return lines
