"""Scanning text finds what Python's own parser finds."""

import ast
import asyncio.tasks
import inspect
import json
import statistics

import pytest

from grader.formats.python_source import parsed_imports, scan


@pytest.mark.parametrize("module", [asyncio.tasks, json, statistics])
def test_scanning_agrees_with_parsing(module):
    text = inspect.getsource(module)
    statements, code = ast.parse(text).body, scan(text)
    definitions = [
        each for each in statements if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    ]
    assert [(each.name, code.line_at(each.header_start)) for each in code.definitions] == [
        (each.name, each.lineno) for each in definitions
    ]
    assert {(each.module, each.names, each.bound) for each in code.imports} == {
        (each.module, each.names, each.bound) for each in parsed_imports(statements)
    }


def test_an_import_knows_its_level_and_whether_it_is_tried():
    text = "try:\n    import a.b\nexcept ImportError:\n    from ..c import d, e as f\nfrom . import g\n"
    found = sorted((each.dotted_names, each.level, each.is_tried) for each in parsed_imports(ast.parse(text).body))
    assert found == [(["a.b"], 0, True), (["c.d", "c.e"], 2, False), (["g"], 1, False)]
