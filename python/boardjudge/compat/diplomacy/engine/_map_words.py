"""The part of a map that tidies the words of an order. The judge does not use it: it has its own reader."""

from itertools import pairwise

from ..utils.keywords import ALIASES, KEYWORDS

# The kinds of word that `vet` tells apart.
UNDETERMINED, POWER, UNIT, LOCATION, COAST, ORDER, MOVE_SEP, OTHER = range(8)

_PLACES = (LOCATION, COAST)
_BRACKETS = {"(": ")", "[": "]"}
_SPACING = str.maketrans(
    dict.fromkeys(".:-+,", " ") | {sign: f" {sign} " for sign in "|*?!~()[]=_^"}
)


def _kind(word: str) -> int:
    if len(word) == 1:
        if word.isalnum():
            return UNIT if word in "AF" else ORDER
        return MOVE_SEP if word in "-=_" else OTHER
    if word.find("/") == 3:
        return COAST
    if word == "VIA":
        return ORDER
    return LOCATION if len(word) == 3 and "/" not in word else POWER


def _is_place(word: str) -> bool:
    return _kind(word) in _PLACES


class Words:
    def __init__(self) -> None:
        self.keywords = dict(KEYWORDS)
        self.aliases = dict(ALIASES)
        #: Aliases that could also mean something else.
        self.unclear: dict[str, str] = {}
        self.unit_names = {"A": "ARMY", "F": "FLEET"}

    def norm(self, phrase: str) -> str:
        """In capitals, with spaces for punctuation and signs for keywords."""
        text = phrase.upper().replace("/", " /").replace(" / ", "").translate(_SPACING)
        return " ".join([self.keywords.get(word, word) for word in text.split()])

    def norm_power(self, power: str) -> str:
        return self.norm(power).replace(" ", "")

    def compact(self, phrase: str) -> list[str]:
        """The words in their shortest forms, without a label such as `France:`."""
        label, colon, rest = phrase.partition(":")
        if colon and self._is_label(label):
            phrase = rest
        return self._shorten(self.norm(phrase).split())

    def _is_label(self, text: str) -> bool:
        words = self.compact(text)
        return len(words) == 1 and _kind(words[0]) == POWER

    def _shorten(self, words: list[str]) -> list[str]:
        short: list[str] = []
        while words:
            meaning, used = self.alias(words)
            short += meaning.split()
            words = words[used:]
        return short

    def alias(self, word: list[str]) -> tuple[str, int]:
        """The short form of the phrase that these words begin with, and how many words it has."""
        if (closing := _BRACKETS.get(word[0])) and closing in word:
            end = word.index(closing)
            inner = word[1:end]
            if inner and inner[0] == inner[-1] == "*":
                inner = inner[1:-1]
            return " ".join(self._shorten(inner)), end + 1
        if closing:
            return word[0], 1
        meaning, used = self._longest_alias(word)
        if used == len(word):
            return meaning, used
        if meaning.startswith("/") and meaning.endswith(" \\"):
            coast = meaning.removesuffix(" \\")
            place, more = self.alias(word[used:])
            if place.startswith("/") or " " in place:
                return meaning, used
        elif " " in meaning or meaning.startswith("/"):
            return meaning, used
        else:
            place = meaning
            coast, more = self.alias(word[used:])
            if not coast.startswith("/") or " " in coast:
                return meaning, used
        return self.aliases.get(f"{place} {coast}", place + coast), used + more

    def _longest_alias(self, words: list[str]) -> tuple[str, int]:
        for count in range(len(words), 0, -1):
            if (phrase := " ".join(words[:count])) in self.aliases:
                meaning = self.aliases[phrase]
                return self.unclear.get(meaning, meaning), count
        return words[0], 1

    def vet(self, word: list[str], strict: int = 0) -> list[tuple[str, int]]:
        """Each word with its kind. If `strict`, the kind of an unknown word is negative."""
        known = {*self.aliases.values(), *self.keywords.values()} if strict else word
        return [(it, _kind(it) if it in known else -_kind(it)) for it in word]

    def rearrange(self, word: list[str]) -> list[str]:
        """Puts short words in the usual sequence of an order, with a dash between two places."""
        words = list(word)
        for end in (0, -1):
            while words and _kind(words[end]) == OTHER:
                del words[end]
        for step in (_put_actor_first, _put_origins_first, _put_routes_first, _put_verb_after_unit):
            step(words)
        dashed = words[:1]
        for before, after in pairwise(words):
            dashed += ["-", after] if _is_place(before) and _is_place(after) else [after]
        return dashed


def _put_actor_first(words: list[str]) -> None:
    """`S A PAR ? F BRE`, which is "support Paris with Brest", becomes `F BRE S A PAR`."""
    actor: list[str] = []
    while "?" in words:
        start = words.index("?")
        del words[start]
        if actor:
            continue
        while start < len(words) and _kind(words[start]) in (POWER, UNIT, *_PLACES):
            actor.append(words.pop(start))
            if _is_place(actor[-1]):
                break
        at = 0
        while at < start - 1 and _kind(words[at]) in (POWER, UNIT):
            at += 1
        words[at:at] = actor


def _put_origins_first(words: list[str]) -> None:
    """`BUR \\ PAR`, which is "to Burgundy from Paris", becomes `PAR BUR`."""
    while "\\" in words:
        at = start = words.index("\\")
        del words[at]
        if at < len(words) and _is_place(words[at]):
            while start and (_is_place(words[start - 1]) or words[start - 1] == "~"):
                start -= 1
            words.insert(start, words.pop(at))


def _put_routes_first(words: list[str]) -> None:
    """`LON NWY ~ NTH`, which is "to Norway through the North Sea", becomes `LON NTH NWY`."""
    while "~" in words:
        at = end = words.index("~")
        del words[at]
        while end < len(words) and _is_place(words[end]):
            end += 1
        if at > 1 and _is_place(words[at - 1]) and _is_place(words[at - 2]):
            words.insert(end - 1, words.pop(at - 1))


def _put_verb_after_unit(words: list[str]) -> None:
    """`H A PAR` becomes `A PAR H`. After the verb, `A FRANCE MAR` becomes `FRANCE A MAR`."""
    place = next((at for at, it in enumerate(words) if _is_place(it)), 0)
    verbs = [at for at in range(place) if _kind(words[at]) == ORDER]
    if verbs and OTHER not in map(_kind, words[:place]):
        words.insert(place, words.pop(verbs[-1]))
    kinds = list(map(_kind, words))
    for at in range(len(words) - 2):
        if kinds[at : at + 3] == [ORDER, UNIT, POWER]:
            words.insert(at + 1, words.pop(at + 2))
