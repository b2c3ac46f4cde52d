"""A tournament's games on Ray's workers, which may die. Only a run on Ray imports this.

A worker that dies says nothing of why, so its games are played again one by one. A game that loses
its worker again is then *watched*: a witness in another process is told when each call to an agent
begins and ends. A seat is blamed once the worker has died twice in a call of its own. The game is
then played once more, and that seat forfeits in place of that call.
"""

from __future__ import annotations

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from . import _native
from ._guard import AgentExit

try:
    import ray
    from ray.exceptions import RayError, RayTaskError, TaskCancelledError, WorkerCrashedError
except ImportError as error:
    raise ImportError("this needs Ray: pip install 'boardjudge[ray]'") from error

if TYPE_CHECKING:
    from ._tournament import PlayedGame, _Plan

Result = TypeVar("Result")
#: Work that yields each of Ray's references that it waits for, and goes on when that is ready.
Steps: TypeAlias = Generator[Any, None, Result]

#: A game is given up when it has lost so many workers under watch that nobody was blamed for.
MOST_LOST_WORKERS = 8


class AgentCall(NamedTuple):
    seat: str
    #: How many calls the seat has had before it in that game.
    number: int
    agent: str


@dataclass
class Testimony:
    """How far one playing of a game has come."""

    #: How many calls each seat has answered.
    answered: dict[str, int] = field(default_factory=dict)
    under_way: set[AgentCall] = field(default_factory=set)


class Witness:
    """An actor that outlives the workers, and knows what each was doing."""

    def __init__(self) -> None:
        self.runs: defaultdict[int, Testimony] = defaultdict(Testimony)

    def begin(self, run: int, call: AgentCall) -> None:
        self.runs[run].under_way.add(call)
        self.runs[run].answered[call.seat] = call.number

    def end(self, run: int, call: AgentCall) -> None:
        self.runs[run].under_way.discard(call)
        answered = self.runs[run].answered
        answered[call.seat] = max(answered.get(call.seat, 0), call.number + 1)

    def testify(self, run: int) -> Testimony:
        return self.runs.pop(run, Testimony())


@dataclass(frozen=True)
class Watch:
    """Reports the calls of one playing of a game, and makes a seat forfeit when it has had its last."""

    witness: Any
    run: int
    #: How many calls each seat may have. One that is not named may have any number.
    most_calls: dict[str, int]

    @contextmanager
    def __call__(self, agent: str, seat: str, number: int) -> Iterator[None]:
        if number >= self.most_calls.get(seat, number + 1):
            raise AgentExit("the agent's process died in this call")
        call = AgentCall(seat, number, agent)
        ray.get(self.witness.begin.remote(self.run, call))
        try:
            yield
        finally:
            ray.get(self.witness.end.remote(self.run, call))


@dataclass
class Part:
    """Some games that are under way."""

    steps: Steps[list[PlayedGame]]
    played: list[PlayedGame] | None = None


class Cluster:
    """Gives parts of a tournament to Ray's workers, and sees that each game is played in the end."""

    def __init__(self, plan: _Plan, folder: Path) -> None:
        self.seats = plan.start.seats
        self.folder = folder
        self.plan = ray.put(replace(plan, out=None if plan.out is None else folder / plan.out))
        # Ray's own retries would only play a deadly agent again, and then give up.
        self.play = ray.remote(max_retries=0)(_play)
        self.witness: Any = None
        self.runs = count()
        #: The agents that have been blamed in some game.
        self.offenders: set[str] = set()
        self.waiting: dict[Any, Part] = {}

    def start(self, first: int, end: int) -> Part:
        part = Part(self._play_part(first, end))
        self._advance(part)
        return part

    def finish(self, part: Part) -> list[PlayedGame]:
        """Waits for a part, while the others go on too."""
        while part.played is None:
            [ready], _ = ray.wait(list(self.waiting))
            self._advance(self.waiting.pop(ready))
        return part.played

    def _advance(self, part: Part) -> None:
        try:
            self.waiting[next(part.steps)] = part
        except StopIteration as done:
            part.played = done.value

    def _play_part(self, first: int, end: int) -> Steps[list[PlayedGame]]:
        played = yield from _result(self.play.remote(self.plan, self.folder, first, end))
        if isinstance(played, list):
            return played
        if end - first == 1:
            return (yield from self._play_watched(first))
        played = []
        for number in range(first, end):
            played += yield from self._play_part(number, number + 1)
        return played

    def _play_watched(self, number: int) -> Steps[list[PlayedGame]]:
        most_calls: dict[str, int] = {}
        deaths: Counter[str] = Counter()
        unexplained = 0
        while True:
            played, testimony = yield from self._run(number, most_calls)
            if isinstance(played, list):
                return played
            suspects = sorted(testimony.under_way)
            deaths.update(it.seat for it in suspects)
            if len(suspects) > 1:
                culprits = yield from self._try_each(number, testimony)
            else:
                culprits = [
                    it for it in suspects if deaths[it.seat] > 1 or it.agent in self.offenders
                ]
            for call in culprits:
                most_calls[call.seat] = call.number
                self.offenders.add(call.agent)
                warnings.warn(
                    f"an agent forfeits: {call.agent} has killed its process as {call.seat} "
                    f"in game {number + 1}",
                    stacklevel=1,
                )
            unexplained = 0 if culprits else unexplained + 1
            if unexplained == MOST_LOST_WORKERS:
                raise _native.JudgeError(
                    f"game {number + 1} has lost its worker {unexplained} times in a row, "
                    f"and no agent can be blamed: {played}"
                ) from played

    def _try_each(self, number: int, testimony: Testimony) -> Steps[list[AgentCall]]:
        """Of several calls that were under way at once, those that kill the worker by themselves."""
        answered = {seat: testimony.answered.get(seat, 0) for seat in self.seats}
        culprits = []
        for call in sorted(testimony.under_way):
            most_calls = {**answered, call.seat: call.number + 1}
            _, trial = yield from self._run(number, most_calls, is_trial=True)
            if trial.under_way == {call}:
                culprits.append(call)
        return culprits

    def _run(
        self, number: int, most_calls: dict[str, int], is_trial: bool = False
    ) -> Steps[tuple[list[PlayedGame] | RayError, Testimony]]:
        """Plays a game under watch. There is testimony only if the worker's process has died."""
        if self.witness is None:
            as_actor = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)
            self.witness = as_actor(Witness).remote()
        watch = Watch(self.witness, next(self.runs), most_calls)
        # No agent's time may go on waiting for the witness to start.
        yield self.witness.testify.remote(watch.run)
        task = self.play.remote(self.plan, self.folder, number, number + 1, watch, is_trial)
        played = yield from _result(task)
        testimony = ray.get(self.witness.testify.remote(watch.run))
        # If a whole machine is lost, or Ray ends a worker to free memory, no agent is to blame.
        return played, testimony if isinstance(played, WorkerCrashedError) else Testimony()


def _result(task: Any) -> Steps[list[PlayedGame] | RayError]:
    """A task's games, or how its worker was lost. An exception in the task is passed on."""
    yield task
    try:
        return list(ray.get(task))
    except (RayTaskError, TaskCancelledError):
        raise
    except RayError as loss:
        return loss


@contextmanager
def connected(
    plan: _Plan, folder: Path, workers: int | None, address: str
) -> Iterator[tuple[Cluster, int]]:
    """The cluster, and how many workers it is to be given work for. `folder` is the caller's."""
    is_ours = not ray.is_initialized()
    if is_ours and address == "local":
        ray.init(address, num_cpus=workers, include_dashboard=False)
    elif is_ours:
        ray.init(address)
    try:
        yield Cluster(plan, folder), workers or max(int(ray.cluster_resources().get("CPU", 1)), 1)
    finally:
        if is_ours:
            ray.shutdown()


def _play(
    plan: _Plan,
    folder: Path,
    first: int,
    end: int,
    watch: Watch | None = None,
    is_trial: bool = False,
) -> list[PlayedGame]:
    """Runs in a worker. In a trial the innocent forfeit, so it is neither saved nor warned of."""
    if plan.out is not None and not os.path.isdir(plan.out):
        raise _native.JudgeError(f"a worker cannot reach {plan.out}; choose a folder that all can")
    if is_trial:
        plan = replace(plan, out=None)
    with _working_in(folder), warnings.catch_warnings():
        if is_trial:
            warnings.simplefilter("ignore")
        return plan.tournament(watch).play(first, end)


@contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    """Lets agents open the caller's files, unless this machine lacks them or was sent a copy."""
    own_folder = os.getcwd()
    if not ray.get_runtime_context().runtime_env.get("working_dir"):
        with suppress(OSError):
            os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(own_folder)
