"""Checks what figures are given, and makes arrays of it."""

from collections.abc import Iterable
from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from truedeck.draw.shapes import Label, Shape, Text
from truedeck.problems import LectureError
from truedeck.text.numbers import format_number
from truedeck.text.runs import plain

Numbers: TypeAlias = Any
"""A tensor, an array, a number or nested lists of them."""
Array: TypeAlias = NDArray[np.float64]

LONGEST_SIDE = 128
_DIMENSIONS = ("one number", "a vector", "a matrix")


def as_array(values: Numbers, what: str, *dimensions: int, longest: int | None = LONGEST_SIDE) -> Array:
    """`values` as float64, with one of these numbers of dimensions and no side over `longest`."""
    if hasattr(values, "shape"):
        _check_shape(tuple(values.shape), what, dimensions, longest)
    try:
        array = np.asarray(_without_torch(values), dtype=np.float64)
    except (TypeError, ValueError):
        raise LectureError(f"{what} must be numbers, in rows of equal length") from None
    _check_shape(array.shape, what, dimensions, longest)
    if np.isnan(array).any():
        at = np.argwhere(np.isnan(np.atleast_1d(array)))[0].tolist()
        raise LectureError(
            f"NaN in {what} at {at}; look for 0/0, a fully masked row or a training that diverged"
        )
    return array


def _without_torch(values: Numbers) -> Numbers:
    if hasattr(values, "detach"):
        return values.detach().cpu().double().numpy()
    if isinstance(values, list | tuple) and any(not isinstance(item, int | float) for item in values):
        return [_without_torch(item) for item in values]
    return values


def _check_shape(shape: tuple[int, ...], what: str, dimensions: tuple[int, ...], longest: int | None) -> None:
    if len(shape) not in dimensions:
        wanted = " or ".join(_DIMENSIONS[count] for count in dimensions)
        raise LectureError(
            f"{what} must be {wanted}, but the shape is {shape}; index or reshape it, as in x[0]"
        )
    if 0 in shape:
        raise LectureError(f"there is nothing to draw: the shape of {what} is {shape}")
    if longest and max(shape, default=0) > longest:
        part = ", ".join([":32"] * len(shape))
        raise LectureError(
            f"the shape of {what} is {shape}, over the limit of {longest} a side; slice it: x[{part}]"
        )


def finite(array: Array, what: str) -> Array:
    if np.isinf(array).any():
        raise LectureError(f"an infinite value in {what} has no size; leave it out, or show it in a matrix()")
    return array


def as_labels(labels: Iterable[object], count: int | None = None, what: str = "values") -> list[Label]:
    if isinstance(labels, str):
        raise LectureError(f"labels are a list, but this is the one string {labels!r}; split it")
    items = labels.tolist() if hasattr(labels, "tolist") else labels
    found = [_as_label(item) for item in items]
    if count is not None and len(found) != count:
        raise LectureError(f"{len(found)} labels do not match {count} {what}; give one label for each")
    return found


def _as_label(item: object) -> Label:
    if isinstance(item, str | Shape):
        return item
    if hasattr(item, "tolist"):
        return _as_label(item.tolist())
    return Text(format_number(item), face="number") if isinstance(item, int | float) else str(item)


def words_of(label: Label) -> str:
    """A label as words, for descriptions and tips."""
    if isinstance(label, str):
        return label
    return plain(label.content) if isinstance(label, Text) else " ".join(map(words_of, label.children))


def position(index: int | None, count: int, what: str) -> int | None:
    """An index as counted from the start."""
    if index is None:
        return None
    if not -count <= index < count:
        raise LectureError(f"{what}={index} is out of range: there are {count}")
    return int(index) % count


def one_of(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise LectureError(f"{name}={value!r} is not one of {', '.join(map(repr, get_args(choices)))}")
