"""Which statements of some modules run during tests.

A tracer would slow down all of Odoo. So only the files of these modules are changed, as they are imported: each
statement in a function first notes its own line.
"""

from __future__ import annotations

import ast
import builtins
import re
from importlib.machinery import SourceFileLoader
from typing import Any

NOTE = "sdd_note_line"
# Python 3.7 has the second kind of node for a text.
LITERALS = ("Constant", "Str")

# The first and the last line of each statement, by file. A file is named from its module's folder on.
statements: dict[str, list[tuple[int, int]]] = {}
_executed: set[tuple[str, int]] = set()


def _last_line(statement: ast.stmt) -> int:
    """Python 3.7 knows only where each part of a statement starts."""
    starts = (getattr(part, "lineno", 0) for part in ast.walk(statement))
    return getattr(statement, "end_lineno", None) or max(starts)


class _Noting(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file
        self.is_in_function = False
        statements[file] = []

    def generic_visit(self, node: ast.AST) -> ast.AST:
        was_in_function = self.is_in_function
        self.is_in_function |= isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        super().generic_visit(node)
        if self.is_in_function:
            for name in ("body", "orelse", "finalbody"):
                block = getattr(node, name, None)
                if isinstance(block, list):
                    block[:] = [part for statement in block for part in self._with_note(statement)]
        self.is_in_function = was_in_function
        return node

    def _with_note(self, statement: ast.stmt) -> list[ast.stmt]:
        is_docstring = isinstance(statement, ast.Expr) and type(statement.value).__name__ in LITERALS
        if is_docstring:
            return [statement]
        first = statement.lineno
        inner = getattr(statement, "body", None)
        last = max(first, inner[0].lineno - 1) if inner else _last_line(statement)
        statements[self.file].append((first, last))
        note = ast.parse(f"{NOTE}({(self.file, first)!r})").body[0]
        for part in ast.walk(note):
            ast.copy_location(part, statement)
        return [note, statement]


def measure(modules: list[str]) -> None:
    """Call it before the modules are imported."""
    setattr(builtins, NOTE, _executed.add)
    own_file = re.compile(rf"odoo\.addons\.({'|'.join(modules)})(?!\.tests\b)(\.|$)")
    get_code = SourceFileLoader.get_code

    def get_noting_code(loader: SourceFileLoader, name: str) -> Any:
        if not own_file.match(name):
            return get_code(loader, name)
        file = "/".join(name.split(".")[2:]) + ("/__init__.py" if loader.is_package(name) else ".py")
        tree = _Noting(file).visit(ast.parse(loader.get_data(loader.path), loader.path))
        return compile(tree, loader.path, "exec", dont_inherit=True)

    SourceFileLoader.get_code = get_noting_code  # type: ignore[method-assign,assignment]


def take_executed() -> dict[str, list[int]]:
    """The first lines of the statements that have run since the last call."""
    by_file: dict[str, list[int]] = {}
    while _executed:
        file, line = _executed.pop()
        by_file.setdefault(file, []).append(line)
    return by_file
