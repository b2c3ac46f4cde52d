"""What an agent's author is told about the calls that got the default answer."""

from collections import Counter, defaultdict
from typing import NamedTuple

#: How many different answers that break one rule are spelt out.
_MOST_OF_A_KIND = 5
#: How many kinds are spelt out.
_MOST_KINDS = 100
_LONGEST_TRACEBACK = 8000


def printable(text: str) -> str:
    """A student's words or file name, without what would disturb a terminal or is no Unicode."""
    return "".join(it if it.isprintable() else "_" for it in text)


class Refusal(NamedTuple):
    """An answer that was refused."""

    #: 1 or 2.
    agent: int
    #: As item 0 of the state has it.
    turn: int
    method: str
    #: As Python writes it, cut short.
    answer: str
    #: Its words are the same each time.
    rule: str
    details: str | None
    #: What to answer instead.
    advice: str
    #: What happened in its place.
    consequence: str

    @property
    def kind(self) -> str:
        return self.rule

    def __str__(self) -> str:
        details = f"; {self.details}" if self.details else ""
        return (
            f"turn {self.turn}, {self.method}: {self.answer} is refused, so {self.consequence}.\n"
            f"    Rule: {self.rule}{details}.\n"
            f"    Instead: {self.advice}."
        )


class Raised(NamedTuple):
    """An exception in a call."""

    turn: int
    method: str
    #: Its type and its line.
    kind: str
    traceback: str

    def __str__(self) -> str:
        result = "" if self.method == "receiveState" else ", so the default answer applies"
        traceback = self.traceback.rstrip()
        if len(traceback) > _LONGEST_TRACEBACK:
            traceback = traceback[:_LONGEST_TRACEBACK] + " ..."
        return f"turn {self.turn}, {self.method}: it raised an exception{result}.\n{traceback}"


class Feedback:
    """Words one agent's mistakes, so that a repeated one neither fills a log nor hides the others."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._told: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._repeated: set[tuple[str, str]] = set()

    def words(self, mistake: Refusal | Raised) -> str | None:
        """Counts a mistake. `None` if enough has been said of its kind."""
        key = (mistake.method, mistake.kind)
        self._counts[key] += 1
        if key not in self._told and len(self._told) == _MOST_KINDS:
            return None
        told = self._told[key]
        answer = mistake.answer if isinstance(mistake, Refusal) else ""
        if answer not in told and len(told) < _MOST_OF_A_KIND:
            told.add(answer)
            return str(mistake)
        if key not in self._repeated:
            self._repeated.add(key)
            place = f"turn {mistake.turn}, {mistake.method}"
            return f"{place}: again ({mistake.kind}). Further repeats are not shown."
        return None

    def totals(self) -> list[str]:
        """A line for each kind, the commonest first."""
        return [
            f"{count:7} in {method}: {kind}"
            for (method, kind), count in self._counts.most_common(_MOST_KINDS)
        ]
