"""An agent's own folder among the results: its log, and the files that it has written."""

import re
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ._feedback import Feedback, Raised, Refusal

LOG = "agent.log"
#: How many characters of what an agent prints are kept from one run.
_MOST_PRINTED = 20_000_000
_SCREEN_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Printed(NamedTuple):
    """Something that the agent has printed."""

    text: str


#: A part of a section of the log. A string is a remark of ours.
Passage: TypeAlias = Printed | Refusal | Raised | str


class Journal:
    """Games that are played at once share it. Each is written in one piece, when it ends."""

    def __init__(self, folder: Path) -> None:
        self.log = folder / LOG
        self._folder = folder
        self._lock = threading.Lock()
        self._feedback = Feedback()
        self._printed = 0
        #: For each file that is kept, the number of the game that wrote it.
        self._writers: dict[Path, int] = {}

    def write(self, title: str, passages: Iterable[Passage]) -> None:
        """Adds a section to the log. An empty one only makes sure that there is a log."""
        with self._lock:
            text = "\n".join(filter(None, map(self._words, passages)))
            section = f"== {title} ==\n{text.rstrip()}\n\n" if text.strip() else ""
            self._folder.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8", errors="replace") as file:
                file.write(_SCREEN_CONTROLS.sub("", section))

    def write_totals(self) -> None:
        if totals := self._feedback.totals():
            self.write("All its mistakes in the games of this run", totals)

    def keep(self, files: list[tuple[Path, Path]], game: int) -> None:
        """Copies files to these paths in the folder. Of two versions, the later game's stays."""
        with self._lock:
            for source, path in files:
                if self._writers.get(path, 0) <= game:
                    self._writers[path] = game
                    target = self._folder / ("agent.own.log" if path == Path(LOG) else path)
                    # What was a file in one game may be a folder in the next.
                    with suppress(OSError):
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(source, target)

    def _words(self, passage: Passage) -> str | None:
        """They depend on what the log has already, so they are chosen only as it is written."""
        if isinstance(passage, str):
            return passage
        if not isinstance(passage, Printed):
            return self._feedback.words(passage)
        room = _MOST_PRINTED - self._printed
        self._printed += len(passage.text)
        if len(passage.text) <= room or room < 0:
            return passage.text[: max(room, 0)].removesuffix("\n")
        return f"{passage.text[:room]}\n[The rest of what it prints in this run is left out.]"
