"""A game of either kind."""

from __future__ import annotations

import copy
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast

from . import _agents, _native
from ._analysis import EFFORT, Analysis, Question, Review, Valuation, native_valuation
from ._results import (
    Fault,
    FilePath,
    Message,
    OrderError,
    Orders,
    Picture,
    Player,
    Report,
    Texts,
    limits,
    lines,
    names_in,
    natural,
    one_text_a_seat,
    seed_of,
    warn,
)


class Game:
    """A game of Diplomacy or Monopoly, with its whole past.

    `variant` is a built-in name or the path of a RON file or a game file, and picks the game.
    `rules` names a Diplomacy rulebook, `powers` the only powers that play, and `scoring` its scoring
    system. `players` are names in seat order, or in Diplomacy by power.
    Monopoly also takes them as a count, house rules as `options` such as
    `"free_parking: Pot(500)"`, and the `seed` of its dice.

    A power or a player is a *seat*, and its name may be in any case. A *phase* is named as in
    `"F1902M"`, `"Fall 1902"` or `"turn 12"`.

    A game is its game master's: `pending`, `messages`, `notes`, a `copy` and its file hold every
    secret. Reports, pictures, forks and saved games are for everybody unless you say otherwise.

    Under fog of war, everybody sees nothing of the board until the game has ended. Give `seat` for
    a power's view, or `private` for the game master's. `scores`, `score_history`, `waiting_for` and
    `players` take neither, and are the game master's.
    """

    def __init__(
        self,
        variant: FilePath = "classical",
        *,
        rules: str | None = None,
        powers: str | Iterable[str] | None = None,
        players: int | Sequence[str] | Mapping[str, str] | None = None,
        options: Orders = (),
        seed: int | None = None,
        scoring: str | None = None,
    ) -> None:
        if isinstance(players, Iterable | None):
            count, names = None, lines(players)
        else:
            count, names = natural(players, "players"), []
        chosen = [] if powers is None else names_in(powers)
        if powers is not None and not chosen:
            raise _native.JudgeError("a game needs at least two powers")
        path = os.fspath(variant)
        self._game = _native.Game(path, rules, chosen, count, names, lines(options), None)
        if self.kind == "monopoly":
            self.note("seed", secrets.randbits(48) if seed is None else seed_of(seed))
        if scoring is not None:
            self.scoring = scoring

    @staticmethod
    def _of(game: _native.Game) -> Game:
        made = object.__new__(Game)
        made._game = game
        return made

    # How it stands

    @property
    def kind(self) -> str:
        """`diplomacy` or `monopoly`."""
        return cast(str, self._game.info()["game"])

    @property
    def variant(self) -> str:
        return cast(str, self._game.info()["variant"])

    @property
    def rules(self) -> str | None:
        """The name of Diplomacy's rulebook."""
        return cast(str | None, self._game.info()["rulebook"])

    @property
    def has_fog(self) -> bool:
        """Whether each power sees only a part of the board."""
        return cast(bool, self._game.info()["has_fog"])

    @property
    def board(self) -> dict[str, Any]:
        """The provinces and their borders, or the squares and cards: `variant show --json`."""
        return self._game.board()

    @property
    def seats(self) -> list[str]:
        return self._game.seats()

    @property
    def players(self) -> list[Player]:
        """Who plays each seat, after any who did before, with the phases that they have missed."""
        return [Player(**player) for player in self._game.players()]

    @property
    def scoring(self) -> str | None:
        """The system by which `score` counts this game, if it names one. It can be set."""
        return self._game.scoring()

    @scoring.setter
    def scoring(self, system: str) -> None:
        self._game.set_scoring(system)

    @property
    def phase(self) -> str:
        """The phase that is to be played."""
        return self._game.phase()

    @property
    def phases(self) -> list[str]:
        """Those that have been played."""
        return list(dict.fromkeys(self._game.phases()))

    @property
    def question(self) -> dict[str, Any]:
        """What the game waits for: a `kind`, and a `text`."""
        return self._game.question()

    @property
    def waiting_for(self) -> list[str]:
        """The seats that are to order and have not. While dice are due, there is none."""
        return cast(list[str], self._game.status()["missing"])

    @property
    def is_over(self) -> bool:
        return self._game.winners() is not None

    @property
    def winners(self) -> list[str]:
        """Who has won, or shares the draw."""
        return self._game.winners() or []

    @property
    def scores(self) -> dict[str, float]:
        """Each seat's centres, or its net worth."""
        return dict(zip(self.seats, self._game.scores(), strict=True))

    @property
    def score_history(self) -> dict[int, dict[str, float]]:
        """The scores at the start, and after each year or turn."""
        seats = self.seats
        rows = self._game.score_history()
        return {period: dict(zip(seats, scores, strict=True)) for period, scores in rows}

    @property
    def pending(self) -> dict[str, list[str]]:
        """The orders that wait to be judged, by seat."""
        return self._game.pending_orders()

    @property
    def messages(self) -> list[Message]:
        """All that has been said, private words included."""
        return [Message._of(message) for message in self._game.messages()]

    @property
    def notes(self) -> dict[str, Any]:
        """A copy of whatever is kept with the game."""
        return self._game.notes()

    def position(
        self, phase: str | None = None, *, seat: str | None = None, private: bool = False
    ) -> dict[str, Any]:
        """The present position, or the one in which a phase began.

        Under fog of war it has only what is seen, and `visible` lists the provinces in sight.
        """
        return self._game.position(phase, lines(seat), private)

    def show(self, *, seat: str | None = None, private: bool = False) -> str:
        """The position and who has yet to order, in words. For everybody, that is `str(game)`."""
        return self._game.overview(lines(seat), private)

    def legal_orders(self, seat: str) -> list[str]:
        """Each is legal by itself. In Monopoly bids are a selection, and offers are left out."""
        return self._game.legal_orders(seat)

    def suggest(self, seat: str, agent: str = "greedy", *, seed: int | None = None) -> list[str]:
        """The orders that a built-in agent would give in this seat. They are not given.

        `agent` is `"random"`, `"greedy"`, `"search"` or `"search:EFFORT"`. It knows no pending order,
        and under fog of war only what the seat sees. No orders mean that it takes the default.
        """
        return self._game.suggest(
            seat, agent, secrets.randbits(64) if seed is None else seed_of(seed)
        )

    def check(self, orders: Orders, seat: str | None = None) -> list[Fault]:
        """What would be wrong with these orders. They are not given."""
        return self.copy().order(orders, seat, strict=False)

    # Playing

    def order(
        self, orders: Orders, seat: str | None = None, *, replace: bool = False, strict: bool = True
    ) -> list[Fault]:
        """Takes orders as people write them: for `seat` alone, or else for whoever they fit.

        A unit's later order takes the place of its earlier one, and with `replace` of all the
        seat's. Any fault raises an `OrderError`. Without `strict`, the good orders are taken and
        the faults returned.
        """
        found = self._game.submit(one_text_a_seat(orders), seat, replace, strict)
        if not found:
            return []
        faults = [Fault(**it) for it in found]
        if strict:
            raise OrderError(faults)
        return faults

    def withdraw(self, order: str, seat: str | None = None) -> None:
        """Takes back a pending order, named by its unit or its first words."""
        self._game.withdraw(order, seat)

    def judge(self) -> Report:
        """Judges the phase, with defaults for whatever has not been ordered."""
        return Report(self._game.judge())

    def play(self, orders: Orders = (), seat: str | None = None) -> Report:
        """`order`, and then `judge`."""
        self.order(orders, seat)
        return self.judge()

    def throw(self, result: str | None = None) -> Report:
        """Plays the throw or the card that is due: as given, such as `"3+4"`, or by the seed."""
        return Report(self._game.throw(result))

    def settle_auction(self, sale: str) -> Report:
        """Ends an auction as it ended at the table: `"Ann 120"`, or `"nobody"`."""
        return Report(self._game.settle_auction(sale))

    def run(
        self,
        agents: _agents.Agent | Sequence[_agents.Agent] | Mapping[str, _agents.Agent],
        *,
        others: _agents.Agent | None = None,
        seed: int | None = None,
        max_turns: int | None = None,
        max_years: int | None = None,
        retries: int = 0,
        talk_rounds: int = 0,
        timeout: float | None = None,
        at_once: bool | None = None,
    ) -> _agents.Outcome:
        """Has agents play on: dealt round the seats, or by seat with `others` in the rest.

        By default it stops after 100 years or 1,000 turns. After a wrong answer an agent is asked
        again up to `retries` times, and then what was legal stands. If an agent raises an exception
        or Ctrl-C is pressed, the game keeps what was played.

        In Diplomacy, `talk_rounds` rounds of messages come before each movement phase. An agent in
        Python forfeits if an answer takes more than `timeout` seconds. Seats that act together are
        asked at once if their agents are `async`. Plain functions are too, each on a thread, with
        `at_once`, which by default is true only if there is talk.
        """
        if isinstance(agents, Mapping):
            entrants = [_agents.entrant(agent, pin=seat) for seat, agent in agents.items()]
        else:
            listed = (
                [agents] if isinstance(agents, str) or not isinstance(agents, Sequence) else agents
            )
            entrants = [_agents.entrant(agent) for agent in listed]
        if others is not None:
            entrants.append(_agents.entrant(others))
        if seed is None:
            seed = self.notes.get("seed", secrets.randbits(48)) + len(self.phases)
        terms = limits(max_turns, max_years, retries, talk_rounds, timeout, at_once)
        result = _native.play_on(self._game, entrants, seed_of(seed), terms)
        return _agents.Outcome._of(result)

    def say(self, sender: str, text: str, to: Texts = ()) -> None:
        """Keeps a message to some seats, or to everybody."""
        self._game.say(sender, lines(to), *lines(text))

    def resign(self, seat: str) -> None:
        self._game.resign(seat)

    def name_players(self, players: Mapping[str, str] | Sequence[str]) -> None:
        """Names Diplomacy's players: by power, or all in seat order. An empty name is forgotten."""
        self._game.name_players(lines(players))

    def replace(self, seat: str, player: str | None = None) -> None:
        """Gives a power that has resigned to a new player, as a step. Nothing is undone."""
        self._game.replace_player(seat, player)

    def end(self, *winners: str) -> None:
        """Ends the game by agreement: in favour of these seats, or as a draw among all survivors."""
        self._game.end(winners)

    def note(self, key: str, value: object) -> None:
        """Keeps any JSON value with the game."""
        self._game.set_note(key, json.dumps(value, allow_nan=False))

    # Looking back, and going back

    def report(
        self,
        phase: str | None = None,
        *,
        brief: bool = False,
        seat: str | None = None,
        private: bool = False,
    ) -> Report:
        """What came of a phase, by default the last.

        A `brief` one has the scores and the changes first, and no reasons or position in its text.
        """
        return Report(self._game.report(phase, brief, lines(seat), private))

    def explain(
        self,
        subject: str | None = None,
        phase: str | None = None,
        *,
        seat: str | None = None,
        private: bool = False,
    ) -> str:
        """The chain of causes behind a unit's, a place's or a seat's last results, with the rules."""
        return self._game.explain(subject, phase, lines(seat), private)

    def undo(self, to: str | None = None) -> None:
        """Goes back one step, or to a phase. Its orders are pending again."""
        self._game.undo(to)

    def fork(
        self,
        phase: str | None = None,
        *,
        with_orders: bool = False,
        seat: str | None = None,
        private: bool = False,
    ) -> Game:
        """A separate game that stands where a phase began.

        It has the judged orders and the public messages. `seat` adds that seat's own secrets, and
        `private` everybody's, with the notes. `with_orders` makes that phase's orders pending.
        Under fog of war a copy that is not `private` has no past, and only the units that are seen.
        """
        return Game._of(self._game.fork(phase, with_orders, lines(seat), private))

    def edit(self, *changes: str) -> None:
        """Changes the position, as a step: `"add France: A Bur"`, `"remove Par"`, `"clear"`."""
        self._game.edit(changes)

    def copy(self) -> Game:
        """It costs the same however long the game is: the two share their past."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _game=self._game.copy())
        return twin

    # Advice

    def analyse(
        self,
        phase: str | None = None,
        *,
        power: str | None = None,
        effort: int = EFFORT,
        seed: int = 1,
        valuation: Valuation | None = None,
        seat: str | None = None,
        private: bool = False,
    ) -> Analysis:
        """Diplomacy: each power's prospects and best plans, or one `power`'s, now or in a phase.

        No pending order bears on it. The time grows in step with the `effort`. A `valuation` takes
        a position and gives a value for every power, by name; any exception in it is passed on.
        Under fog of war, give `seat` or `private`.
        """
        question = Question(power, natural(effort, "effort"), seed_of(seed), lines(seat), private)
        return Analysis._of(
            *_native.analyse(self._game, question, phase, native_valuation(valuation))
        )

    analyze = analyse

    def review(
        self,
        *,
        power: str | None = None,
        top: int | None = 10,
        effort: int = EFFORT,
        seed: int = 1,
        workers: int | None = None,
        seat: str | None = None,
        private: bool = False,
    ) -> Review:
        """Diplomacy: the `top` costliest decisions of all powers, or of one, with better orders.

        With `top=None` it lists every mistake. The phases are searched on `workers` threads, by
        default one for each core, with the same result on any number. Under fog of war, give `seat`
        or `private`.
        """
        if workers is not None and natural(workers, "workers") == 0:
            raise _native.JudgeError("workers cannot be 0")
        question = Question(power, natural(effort, "effort"), seed_of(seed), lines(seat), private)
        most = None if top is None else natural(top, "top")
        return Review._of(*_native.review(self._game, question, most, workers))

    # Pictures and files

    def draw(
        self,
        phase: str | None = None,
        *,
        pending: bool | str = False,
        map: FilePath | None = None,
        labels: Literal["names", "codes"] | None = None,
        region: Texts | None = None,
        seat: str | None = None,
        private: bool = False,
    ) -> Picture:
        """The present position, or a past phase with its results.

        `pending` adds everybody's unjudged orders, or one seat's. `map` is a designer's SVG.
        `seat` draws that seat's view, with its unjudged orders, and `private` the game master's.
        `labels="codes"` labels provinces as reports do, and `region` shows only some provinces, or
        some powers' homes.
        """
        shown = {"file": map, "labels": labels, "region": lines(region)}
        seats = lines(seat) or ([pending] if isinstance(pending, str) else [])
        shows_all_pending = not isinstance(pending, str) and bool(pending)
        return Picture(self._game.draw(phase, seats, private, shows_all_pending, shown))

    def map_notes(self) -> list[str]:
        """What the map of your own variant on the Earth could not show, province by province."""
        return self._game.map_notes()

    def chart(self, *, seat: str | None = None, private: bool = False) -> Picture:
        """The scores over the game."""
        return Picture(self._game.chart(lines(seat), private))

    def write_handouts(
        self,
        folder: FilePath,
        *,
        svg: bool = False,
        width: int | None = None,
        map: FilePath | None = None,
        labels: Literal["names", "codes"] | None = None,
        region: Texts | None = None,
    ) -> dict[str, list[Path]]:
        """Writes each seat's own report and maps into a folder, and returns the files by seat.

        They replace only earlier handouts that nobody has edited. The maps are PNG, unless `svg`.
        `map`, `labels` and `region` are as for `draw`.
        """
        pixels = None if width is None else natural(width, "width")
        shown = {"file": map, "labels": labels, "region": lines(region)}
        files, warning = self._game.write_handouts(folder, svg, pixels, shown)
        warn(warning)
        return {seat: [Path(path) for path in paths] for seat, paths in files.items()}

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes a game file, which the command and the viewer open too.

        It replaces only the file that this game was loaded from or last saved to, and only if
        nothing else has changed that since. With `overwrite` it replaces any game file.
        """
        self._game.save(path, overwrite)

    def to_json(self) -> str:
        return self._game.to_json()

    @staticmethod
    def from_json(text: str) -> Game:
        """From the text of a game file, or of a game that the package `diplomacy` saved."""
        return Game._of(_native.Game.from_json(text))

    def to_saved_game(self, *, seat: str | None = None, private: bool = False) -> dict[str, Any]:
        """As the package `diplomacy` saves a game, with the public messages.

        `seat` adds that seat's own messages and unjudged orders, and `private` everybody's.
        """
        return cast(dict[str, Any], json.loads(self._game.saved_game_json(lines(seat), private)))

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        twin = memo[id(self)] = self.copy()
        for name in vars(self).keys() - {"_game"}:
            setattr(twin, name, copy.deepcopy(getattr(self, name), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_game": self.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _game=_native.Game.from_json(state["_game"]))

    def __str__(self) -> str:
        return self.show()

    def __repr__(self) -> str:
        return f"<Game of {self.variant} at {self.phase}>"

    def _repr_svg_(self) -> str:
        return self.draw().to_svg()


def load(
    path: FilePath,
    *,
    id: str | None = None,
    variant: FilePath | None = None,
    rules: str | None = None,
) -> Game:
    """Opens a game file, or another judge's record. `id` picks one of a record's many games.

    Without `rules`, a record opens under the rulebook that reproduces it best.
    """
    name = None if variant is None else os.fspath(variant)
    return Game._of(_native.Game.open(path, id, name, rules))


def load_all(path: FilePath) -> Iterator[Game]:
    """Each game in a file, or in a folder's `.json` and `.jsonl` files, gzipped or not."""
    files = [Path(path)]
    if files[0].is_dir():
        endings = (".json", ".jsonl", ".json.gz", ".jsonl.gz")
        files = [it for it in sorted(files[0].iterdir()) if it.name.lower().endswith(endings)]
        files = [it for it in files if it.name != "tournament.json"]
    for file in files:
        games = _native.Games(file)
        while game := games.next():
            yield Game._of(game)
