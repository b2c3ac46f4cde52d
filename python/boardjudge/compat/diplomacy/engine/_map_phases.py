"""The part of a map that names and counts phases."""

_SEASONS = {"S": "SPRING", "F": "FALL", "W": "WINTER"}
_TIMELESS = ("FORMING", "COMPLETED")


class Phases:
    def __init__(self) -> None:
        self.flow = ["SPRING:MOVEMENT,RETREATS", "FALL:MOVEMENT,RETREATS", "WINTER:ADJUSTMENTS"]
        self.flow_sign = 1
        self.phase_abbrev = {"M": "MOVEMENT", "R": "RETREATS", "A": "ADJUSTMENTS"}
        self.seq = ["NEWYEAR"]
        for entry in self.flow:
            season, _, kinds = entry.partition(":")
            self.seq += [f"{season} {kind}" for kind in kinds.split(",")]

    @staticmethod
    def phase_abbr(phase: str, default: str = "?????") -> str:
        """Turns `SPRING 1901 MOVEMENT` into `S1901M`."""
        match phase.upper().split():
            case [season, year, kind] if year.removeprefix("-").isdecimal():
                return f"{season[0]}{int(year):04}{kind[0]}"
        return phase if phase in _TIMELESS else default

    def phase_long(self, phase_abbr: str, default: str = "?????") -> str:
        """Turns `S1901M` into `SPRING 1901 MOVEMENT`."""
        year = phase_abbr[1:-1].strip()
        if year.removeprefix("-").isdecimal():
            season = _SEASONS.get(phase_abbr[0].upper())
            kind = self.phase_abbrev.get(phase_abbr[-1].upper())
            if f"{season} {kind}" in self.seq:
                return f"{season} {int(year)} {kind}"
        return default

    def find_next_phase(self, phase: str, phase_type: str | None = None, skip: int = 0) -> str:
        """The next of that type, after skipping so many. It is empty if there is no such type."""
        return self._find_phase(phase, phase_type, skip, 1)

    def find_previous_phase(self, phase: str, phase_type: str | None = None, skip: int = 0) -> str:
        return self._find_phase(phase, phase_type, skip, -1)

    def _find_phase(self, phase: str, phase_type: str | None, skip: int, step: int) -> str:
        if skip < 0:
            raise ValueError(f"skip must be 0 or more, and is {skip}")
        if len(phase.split()) < 3:
            return phase
        year, at = self._date(phase)
        kinds = [it.partition(" ")[2][:1] for it in self.seq]
        wanted = [it for it, kind in enumerate(kinds) if kind and phase_type in (None, kind)]
        if not wanted:
            return ""
        passed = sum(it <= at if step > 0 else it < at for it in wanted)
        years, index = divmod(passed + skip if step > 0 else passed - 1 - skip, len(wanted))
        season, kind = self.seq[wanted[index]].split()
        return f"{season} {year + years} {kind}"

    def _date(self, phase: str) -> tuple[int, int]:
        """The year, and the index in `seq`."""
        season, year, kind = phase.split()[:3]
        if f"{season} {kind}" not in self.seq:
            raise ValueError(f"the year has no phase such as {phase}")
        return int(year), self.seq.index(f"{season} {kind}")

    def compare_phases(self, phase1: str, phase2: str) -> int:
        """1 if the first is later, -1 if it is earlier, and otherwise 0. Each may be long or short."""
        first, second = self._rank(phase1), self._rank(phase2)
        return (first > second) - (first < second)

    def _rank(self, phase: str) -> tuple[int, ...]:
        if phase.endswith("?"):
            # The season's last phase.
            phase = phase[:-1] + ("A" if phase.startswith("W") else "R")
        if len(phase.split()) == 1:
            phase = self.phase_long(phase, phase.upper())
        if len(phase.split()) < 3:
            return ({"FORMING": 1, "COMPLETED": 3}.get(phase, 0),)
        return 2, *self._date(phase)
