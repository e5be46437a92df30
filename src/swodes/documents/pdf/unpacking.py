"""Unpacking streams within a limit, since a few kilobytes can unpack to gigabytes.

qpdf can hold that limit itself, but not in the pikepdf that older Macs get.
"""

import re
import zlib
from typing import NamedTuple

import pikepdf
from pikepdf import Array

from swodes.rules.limits import MB

MOST_UNPACKED = 50 * MB

_STEP = 1 << 16
_RUN_LENGTH_GROWTH = 64
_PACKED_OBJECTS = re.compile(rb"/Type\s*/(?:ObjStm|XRef)\b")
_STREAM = re.compile(rb"stream\r?\n")
_LONGEST_DICTIONARY = 4096

if hasattr(pikepdf.settings, "set_qpdf_limits"):
    pikepdf.settings.set_qpdf_limits(flate_max_memory=MOST_UNPACKED, run_length_max_memory=MOST_UNPACKED)


class UnpacksTooFar(ValueError):
    """A stream is past the limit."""


class Unpacked(NamedTuple):
    data: bytes
    whole: bool  # its packing ended as it should


def unpack(stream: pikepdf.Object) -> Unpacked:
    """A stream's bytes. Each filter's growth is measured before qpdf applies it."""
    named = stream.get("/Filter")
    filters = list(named.as_list()) if isinstance(named, Array) else [named]
    packed, whole = stream.read_raw_bytes(), True
    for number, name in enumerate(filters, 1):
        if name in ("/FlateDecode", "/Fl"):
            whole &= _check_inflating(memoryview(packed))[1] or not packed
        elif name in ("/RunLengthDecode", "/RL") and len(packed) * _RUN_LENGTH_GROWTH > MOST_UNPACKED:
            _check_run_lengths(packed)
        if number < len(filters):
            with pikepdf.new() as scratch:
                packed = scratch.make_stream(packed, Filter=name).read_bytes(
                    pikepdf.StreamDecodeLevel.specialized
                )
    return Unpacked(stream.read_bytes(pikepdf.StreamDecodeLevel.specialized), whole)


def check_packed_objects(data: bytes) -> None:
    """Measure the streams that hold a file's objects and their index, which qpdf unpacks unasked."""
    end = 0
    for found in _PACKED_OBJECTS.finditer(data):
        if found.start() >= end and (
            start := _STREAM.search(data, found.end(), found.end() + _LONGEST_DICTIONARY)
        ):
            end = start.end() + _check_inflating(memoryview(data)[start.end() :])[0]


def _check_inflating(packed: memoryview) -> tuple[int, bool]:
    """Return about how many bytes were read, and whether the end was met. Damage is left for qpdf to find."""
    inflater, size, at = zlib.decompressobj(), 0, 0
    try:
        for at in range(0, len(packed), _STEP):
            size += len(inflater.decompress(packed[at : at + _STEP], MOST_UNPACKED + 1 - size))
            if size > MOST_UNPACKED:
                raise UnpacksTooFar
            if inflater.eof:
                break
    except zlib.error:
        pass
    return at, inflater.eof


def _check_run_lengths(packed: bytes) -> None:
    size = at = 0
    while at < len(packed) and (code := packed[at]) != 128:
        size, at = (size + code + 1, at + code + 2) if code < 128 else (size + 257 - code, at + 2)
        if size > MOST_UNPACKED:
            raise UnpacksTooFar
