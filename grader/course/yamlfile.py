"""Read an author's YAML into typed objects, with errors that name the file, the line and the fix."""

import difflib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import msgspec.inspect as shapes
import yaml

from grader.errors import UserError
from grader.text import decode

T = TypeVar("T")
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _BadNode(Exception):
    """A node of the YAML tree that doesn't fit its type."""

    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {message}")


def read_yaml(path: Path, kind: type[T]) -> T:
    """Read `path` as a `kind`. Scalars are text until `kind` says otherwise, so `no` and `1.10` stay as typed."""
    try:
        root = yaml.compose(text := decode(path.read_bytes()), LOADER)
        if root is None:
            if isinstance(shapes.type_info(kind), shapes.ListType):
                return msgspec.convert([], kind)
            raise UserError(f"{path} is empty. It needs at least a line such as `title: Eigenvalues`.")
        try:
            return msgspec.convert(_plain(root), kind, strict=False)
        except msgspec.ValidationError as error:
            _find_fault(root, shapes.type_info(kind))
            raise _BadNode(root, str(error)) from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    except RecursionError:
        raise UserError(f"{path}: a value holds itself, or is nested too deeply. Write it out plainly.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fix = (
            "Put TeX in 'single quotes', since double ones take a backslash for an escape."
            if "escape" in str(error.problem) or "hexdecimal" in str(error.problem)
            else "Remove the lines of backticks that were pasted with it."
            if line == 1 and text.startswith("```")
            else "Use plain spaces, not tabs or non-breaking ones, and quote text that holds ': ' or ' #'."
        )
        raise UserError(f"{path}, line {line}: {error.problem}. {fix}") from None
    except (_BadNode, msgspec.ValidationError, yaml.YAMLError) as error:
        raise UserError(f"{path}, {error}") from None


def _plain(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    if not isinstance(node, yaml.MappingNode):
        return node.value if node.value or node.style else None  # type: ignore[attr-defined]
    mapping = {}
    for key, value in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _BadNode(key, "a key must be plain text. Put this value in quotes.")
        if key.value in mapping:
            raise _BadNode(key, f"`{key.value}` is given twice. Remove one.")
        mapping[key.value] = _plain(value)
    return mapping


def _find_fault(node: yaml.Node, shape: shapes.Type) -> None:
    """Raise for the first node that doesn't fit, which msgspec reports without a line."""
    match shape, node:
        case shapes.UnionType(), _:
            fitting = [option for option in shape.types if isinstance(node, _node_kind(option))]
            if _plain(node) is not None or not shape.includes_none:
                _find_fault(node, (fitting or shape.types)[0])
        case shapes.AnyType(), _:
            pass
        case shapes.StructType(), yaml.MappingNode():
            _find_struct_fault(node, shape)
        case shapes.DictType(), yaml.MappingNode():
            for _, value in node.value:
                _find_fault(value, shape.value_type)
        case shapes.CollectionType(), yaml.SequenceNode():
            for item in node.value:
                _find_fault(item, shape.item_type)
        case _:
            if wanted := _wanted_instead(node, shape):
                raise _BadNode(node, f"write {wanted} here.")


def _find_struct_fault(node: yaml.MappingNode, shape: shapes.StructType) -> None:
    fields = {field.encode_name: field for field in shape.fields}
    for key, value in node.value:
        if key.value not in fields:
            near = difflib.get_close_matches(key.value, fields, n=1)
            fix = f"Did you mean `{near[0]}`?" if near else f"The keys here are: {', '.join(fields)}."
            raise _BadNode(key, f"unknown key `{key.value}`. {fix}")
        _find_fault(value, fields[key.value].type)
    given = _plain(node)
    for name, field in fields.items():
        if field.required and name not in given:
            raise _BadNode(node, f"`{name}` is missing. Add it.")
    try:
        msgspec.convert(given, shape.cls, strict=False)
    except msgspec.ValidationError as error:
        raise _BadNode(node, str(error)) from None


def _node_kind(shape: shapes.Type) -> type[yaml.Node]:
    if isinstance(shape, shapes.StructType | shapes.DictType):
        return yaml.MappingNode
    return yaml.SequenceNode if isinstance(shape, shapes.CollectionType) else yaml.ScalarNode


def _wanted_instead(node: yaml.Node, shape: shapes.Type) -> str:
    kind = _node_kind(shape)
    if kind is not yaml.ScalarNode:
        return "lines of the form `key: value`" if kind is yaml.MappingNode else "a list, such as [a, b],"
    value = _plain(node)
    if isinstance(shape, shapes.LiteralType) and value not in shape.values:
        return f"one of {', '.join(map(str, shape.values))}"
    if isinstance(shape, shapes.IntType | shapes.FloatType):
        whole = isinstance(shape, shapes.IntType)
        try:
            msgspec.convert(value, int if whole else float, strict=False)
        except msgspec.ValidationError:
            return "a whole number" if whole else "a number, such as 2.5,"
    return "" if isinstance(value, str) else "text (in quotes, if it holds a colon or starts with a bracket)"
