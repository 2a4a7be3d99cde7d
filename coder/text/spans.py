"""Arithmetic on spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from coder.text import Span


def overlaps(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def contains(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def touching(units: Sequence[Sequence[int]], span: Span) -> range:
    """The positions of the units that a span overlaps. Units are in order and don't overlap."""
    first = bisect_right(units, span[0], key=lambda unit: unit[1])
    return range(first, bisect_left(units, span[1], key=lambda unit: unit[0]))


def nearest(units: Sequence[Sequence[int]], offset: int) -> int:
    """The position of the unit at an offset or, in a gap, of the one before it."""
    return max(bisect_right(units, offset, key=lambda unit: unit[0]) - 1, 0)


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and start < found[-1][1]:
            found[-1] = (found[-1][0], max(found[-1][1], end))
        else:
            found.append((start, end))
    return found


def trimmed(text: str, start: int, end: int, characters: str | None = None) -> Span:
    """The span without the space, or the given characters, at either end."""
    piece = text[start:end].lstrip(characters)
    start = end - len(piece)
    return start, start + len(piece.rstrip(characters))
