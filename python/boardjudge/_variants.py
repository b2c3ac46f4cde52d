"""Finding a built-in variant."""

from __future__ import annotations

from collections.abc import Iterable

from . import _native
from ._results import names_in

Bounds = int | tuple[int | None, int | None] | str


def variants(
    words: str = "",
    *,
    game: str | None = None,
    players: Bounds | None = None,
    size: Bounds | None = None,
    centres: Bounds | None = None,
    rule: str | Iterable[str] = (),
) -> list[str]:
    """The names of the built-in variants that pass every filter that is given, as `variant list` has them.

    `words` must all be in a variant's names, description, credits or powers. `size` counts provinces,
    or squares. A number may instead be a range: `(3, 5)`, `(10, None)` or `"3-5"`. `rule` names special
    rules, such as `"fog"`.
    """
    return _native.variants(
        words, game, _text(players), _text(size), _text(centres), names_in(rule)
    )


def _text(bounds: Bounds | None) -> str | None:
    if isinstance(bounds, tuple | list):
        return "-".join("" if end is None else str(end) for end in bounds)
    if isinstance(bounds, int) and bounds < 0:
        raise ValueError(f"no variant has {bounds} of anything")
    return None if bounds is None else str(bounds)
