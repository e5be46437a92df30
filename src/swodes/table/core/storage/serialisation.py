"""Frozen dataclasses to and from the JSON that a campaign stores."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

from cattrs.cols import is_namedtuple
from cattrs.gen import make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter

T = TypeVar("T")

_CONVERTER = make_converter(
    forbid_extra_keys=True, detailed_validation=False, unstruct_collection_overrides={tuple: list}
)
_CONVERTER.register_unstructure_hook_func(is_namedtuple, lambda row: list(map(_CONVERTER.unstructure, row)))


@_CONVERTER.register_unstructure_hook_factory(dataclasses.is_dataclass)
def _make_writer(shape: Any) -> Callable[[Any], dict[str, Any]]:
    # A table made by a default factory is stored even when it is empty.
    omitted: dict[str, Any] = {
        field.name: override(omit_if_default=True)
        for field in dataclasses.fields(shape)
        if field.default is not dataclasses.MISSING
    }
    return make_dict_unstructure_fn(shape, _CONVERTER, **omitted)


def to_plain(value: object) -> Any:
    """Returns the value as lists and dicts. A field at its default is left out, to keep events small."""
    return _CONVERTER.unstructure(value)


def from_plain(shape: type[T], plain: object) -> T:
    return _CONVERTER.structure(plain, shape)
