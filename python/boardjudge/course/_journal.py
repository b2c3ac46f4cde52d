"""An agent's own folder among the results: its log, and the files that it has written."""

import re
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from ._feedback import Feedback, Raised, Refusal

LOG = "agent.log"
#: How many characters of what an agent prints are kept from one run.
_MOST_PRINTED = 20_000_000
_SCREEN_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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

    def words(self, mistake: Refusal | Raised) -> str | None:
        with self._lock:
            return self._feedback.words(mistake)

    def printed(self, text: str) -> str:
        """As much of something that the agent has printed as is to be kept."""
        with self._lock:
            room = _MOST_PRINTED - self._printed
            self._printed += len(text)
        if len(text) <= room or room < 0:
            return text[: max(room, 0)]
        return f"{text[:room]}\n[The rest of what it prints in this run is left out.]\n"

    def write(self, title: str, text: str) -> None:
        """Adds a section to the log. An empty one only makes sure that there is a log."""
        section = f"== {title} ==\n{text.rstrip()}\n\n" if text.strip() else ""
        with self._lock:
            self._folder.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8", errors="replace") as file:
                file.write(_SCREEN_CONTROLS.sub("", section))

    def write_totals(self) -> None:
        if totals := self._feedback.totals():
            self.write("All its mistakes in the games of this run", "\n".join(totals))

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
