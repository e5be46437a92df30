"""Frozen dataclasses to and from the JSON that a campaign stores."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_SIMPLE = frozenset({str, int, bool, type(None)})


def to_plain(value: object) -> Any:
    """A field at its default is left out, which keeps events small."""
    shape: type = type(value)
    if shape in _SIMPLE:
        return value
    if isinstance(value, (tuple, list)):
        return [held if type(held) in _SIMPLE else to_plain(held) for held in value]
    if defaults := _defaults(shape):
        return {name: to_plain(held) for name, usual in defaults if (held := getattr(value, name)) != usual}
    if isinstance(value, Mapping):
        return {key: to_plain(held) for key, held in value.items()}
    return {} if dataclasses.is_dataclass(value) else value


def from_plain(shape: type[T], plain: object) -> T:
    built: T = _built(shape, plain)
    return built


def _built(shape: Any, plain: Any) -> Any:
    if not isinstance(plain, dict | list):
        return plain
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin in (types.UnionType, typing.Union):  # only `X | None` holds a list or a table
        return _built(next(part for part in parts if part is not type(None)), plain)
    if isinstance(plain, dict):
        if isinstance(shape, type) and dataclasses.is_dataclass(shape):
            fields = _fields(shape)
            return shape(**{name: _built(fields[name], held) for name, held in plain.items()})
        return {key: _built(parts[1], held) for key, held in plain.items()} if parts else plain
    if origin is tuple:
        shapes = [parts[0]] * len(plain) if parts[-1] is Ellipsis else parts
        return tuple(map(_built, shapes, plain))
    if hasattr(shape, "_fields"):  # a NamedTuple
        return shape(*map(_built, _fields(shape).values(), plain))
    return [_built(parts[0], held) for held in plain] if parts else plain


@cache
def _defaults(shape: type) -> list[tuple[str, object]]:
    fields = dataclasses.fields(shape) if dataclasses.is_dataclass(shape) else ()
    return [(field.name, field.default) for field in fields]


@cache
def _fields(shape: type) -> dict[str, Any]:
    return typing.get_type_hints(shape)
