"""What the judge hands back."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import index
from os import PathLike
from typing import Any, NamedTuple, SupportsIndex, TypeAlias, cast

from . import _native

FilePath: TypeAlias = str | PathLike[str]
Texts: TypeAlias = str | Iterable[str]
#: Free text, a list of lines of it, or either by seat.
Orders: TypeAlias = Texts | Mapping[str, Texts]


def warn(warning: str | None) -> None:
    """Passes a warning of the judge's to whoever called the caller."""
    if warning is not None:
        warnings.warn(warning, stacklevel=3)


def lines(texts: Orders | None) -> list[str]:
    if texts is None:
        return []
    if isinstance(texts, str):
        # A model's reply can break off in the middle of an emoji.
        return [texts.encode(errors="replace").decode()]
    if isinstance(texts, Mapping):
        return [f"{key}: {line}" for key, own in texts.items() for line in lines(own)]
    return [line for text in texts for line in lines(text)]


def one_text(texts: Orders | None) -> str:
    """The `lines`, joined. A search passes millions of lists of plain strings, so that is quick."""
    if isinstance(texts, (list, tuple)):
        try:
            text = "\n".join(texts)
        except TypeError:
            pass
        else:
            if text.isascii():
                return text
    return "\n".join(lines(texts))


def names_in(names: str | Iterable[str]) -> list[str]:
    """Names that come as a list, or as one text with commas between them."""
    return names.split(",") if isinstance(names, str) else list(names)


def one_text_a_seat(orders: Orders) -> list[str]:
    """Each seat's text by itself, so that a quotation in one cannot run on into the next."""
    if not isinstance(orders, Mapping) or not orders:
        return [one_text(orders)]
    return [
        f"{seat}:\n{text}" if (text := one_text(own)).strip() else ""
        for seat, own in orders.items()
    ]


def natural(number: SupportsIndex, name: str) -> int:
    if not 0 <= index(number) < 2**32:
        raise _native.JudgeError(f"{name} cannot be {number}")
    return index(number)


def seed_of(seed: SupportsIndex) -> int:
    return index(seed) % 2**64


def split(text: object, limit: int = 2000) -> list[str]:
    """A report, a game or any text, in parts of at most `limit` characters, as Discord needs.

    Parts end between paragraphs where they can, and so between powers. Joined, they are the text.
    """
    return _native.split(lines(str(text))[0], natural(limit, "limit"))


class Limits(NamedTuple):
    max_turns: int | None
    max_years: int | None
    retries: int
    talk_rounds: int
    timeout: float | None
    at_once: bool | None


def limits(
    max_turns: int | None,
    max_years: int | None,
    retries: int,
    talk_rounds: int = 0,
    timeout: float | None = None,
    at_once: bool | None = None,
) -> Limits:
    turns = None if max_turns is None else natural(max_turns, "max_turns")
    years = None if max_years is None else natural(max_years, "max_years")
    if timeout is not None and not 0.001 <= timeout <= 1e9:
        raise _native.JudgeError(
            f"timeout cannot be {timeout}; give from 0.001 to 1e9 seconds, or None"
        )
    rounds = natural(talk_rounds, "talk_rounds")
    return Limits(turns, years, natural(retries, "retries"), rounds, timeout, at_once)


@dataclass(frozen=True)
class Fault:
    """An order that cannot be followed. As a string it tells its author how to mend it."""

    text: str
    #: `unreadable`, `ambiguous` or `illegal`.
    fault: str
    message: str
    suggestion: str

    def __str__(self) -> str:
        return f'"{self.text}" is refused: {self.message}; {self.suggestion}'


class OrderError(_native.JudgeError):
    """Some orders cannot be followed, so none was taken."""

    def __init__(self, faults: list[Fault]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


@dataclass(frozen=True)
class Message:
    """Something that was said. If it is `to` nobody, it is for everybody."""

    sender: str
    to: list[str]
    text: str
    phase: str

    @staticmethod
    def _of(message: dict[str, Any]) -> "Message":
        return Message(message["from"], message["to"], message["text"], message["phase"])


@dataclass(frozen=True)
class Player:
    """Somebody who plays a seat, or once did."""

    seat: str
    name: str | None
    #: For a replacement: the phase in which they took over.
    took_over: str | None
    #: The phase in which they resigned.
    resigned: str | None
    #: Whether another has taken the seat over from them.
    replaced: bool
    #: How many phases were judged without the orders that they owed.
    missed: int | None
    missed_phases: list[str]


@dataclass(frozen=True)
class Result:
    """What came of one order in Diplomacy."""

    seat: str
    #: As it was given, without any remark; `None` for a default.
    text: str | None
    #: In standard notation; `None` if it could not be followed.
    order: str | None
    #: Such as `("cut", "dislodged")`.
    outcome: tuple[str, ...]
    reason: str


class Report:
    """What came of a phase. As a string it is ready for posting.

    It is worked out when it is first read, and is the same whatever has become of the game by then.
    """

    def __init__(self, report: dict[str, Any] | _native.UnreadReport) -> None:
        self._source = report

    @cached_property
    def _report(self) -> dict[str, Any]:
        source = self._source
        self._source = source if isinstance(source, dict) else source.read()
        return self._source

    @cached_property
    def phase(self) -> str:
        return cast(str, self._report["phase"])

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        """All that happened, each with a `kind` and a `text`."""
        return cast(list[dict[str, Any]], self._report["events"])

    @cached_property
    def results(self) -> list[Result]:
        """In Diplomacy: each order that was given, and then each default."""
        return [
            Result(it["power"], it["text"], it["order"], tuple(it["outcome"]), it["reason"])
            for it in self._report["results"]
        ]

    def __getstate__(self) -> dict[str, Any]:
        report = self._report
        return {**vars(self), "_source": report}

    def __repr__(self) -> str:
        return str(self._report["text"]).rstrip()


@dataclass(frozen=True)
class Picture:
    """A drawing, which a notebook shows."""

    _picture: _native.Picture = field(repr=False)

    def to_svg(self) -> str:
        return self._picture.svg()

    def to_png(self, width: int | None = None) -> bytes:
        """The bytes of a PNG file. It warns of names whose letters no installed font has."""
        png, warning = self._picture.png(width)
        warn(warning)
        return png

    def save(self, path: FilePath, width: int | None = None) -> None:
        """Writes an `.svg` or a `.png` file. It replaces only an unedited picture of ours."""
        warn(self._picture.save(path, width))

    _repr_svg_ = to_svg
