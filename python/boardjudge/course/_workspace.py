"""The folder in which an agent plays one game. Each game gets a fresh one, so none bears on another."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ._child import Assignment
from ._submissions import Submission

#: How much of what an agent prints in one game is kept.
MOST_OUTPUT = 1_000_000


class Workspace:
    """A temporary copy of a submission's parts, and a file for what it prints."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._temporary = TemporaryDirectory(prefix="boardjudge-", ignore_cleanup_errors=True)
        top = Path(self._temporary.name).resolve()
        self._output = top / "output"
        self._output.touch()
        # A team may import its own folder as a package, whose name can have no dot.
        self._copy = top / "copy" / (submission.root.name.replace(".", "_") or "files")
        self._copy.mkdir(parents=True)
        for part in submission.parts:
            # If a file has gone since, that is for its agent to find.
            with suppress(FileNotFoundError):
                _copy(submission.root / part, self._copy / part)
        for part in submission.spare:
            with suppress(OSError):
                _copy(submission.root / part, self._copy / part)
        self._at_start = dict(self._files())

    def assignment(self, id: int, seed: int) -> Assignment:
        submission = self._submission
        return Assignment(
            self._copy / submission.file,
            submission.class_name,
            self._copy if submission.is_team else None,
            submission.path.parent,
            self._copy / submission.working_folder,
            self._output,
            id,
            seed,
        )

    def limit_output(self) -> int:
        """Cuts the output off just beyond what is kept, and returns its size."""
        with suppress(OSError):
            if (size := os.path.getsize(self._output)) <= MOST_OUTPUT:
                return size
            os.truncate(self._output, MOST_OUTPUT + 1)
        return MOST_OUTPUT + 1

    def output(self) -> bytes:
        with suppress(OSError), self._output.open("rb") as file:
            return file.read(MOST_OUTPUT + 1)
        return b""

    def with_own_paths(self, text: str) -> str:
        """The text with the submission's paths in place of the copy's, as for a traceback."""
        return text.replace(str(self._copy), str(self._submission.root))

    def written_files(self) -> list[tuple[Path, Path]]:
        """Those that the agent has made or changed, each also as a path within the submission."""
        written = [file for file, version in self._files() if self._at_start.get(file) != version]
        return [(it, it.relative_to(self._copy)) for it in written]

    def remove(self) -> None:
        self._temporary.cleanup()

    def _files(self) -> Iterator[tuple[Path, tuple[int, int]]]:
        for folder, _, names in os.walk(self._copy):
            for path in (Path(folder, name) for name in names):
                with suppress(OSError):
                    if stat.S_ISREG((status := path.lstat()).st_mode):
                        yield path, (status.st_size, status.st_mtime_ns)


def _copy(source: Path, target: Path) -> None:
    """Of a link, it copies what that leads to, so that nothing is written to the original."""
    if source.is_dir():
        target.mkdir(parents=True, exist_ok=True)
    else:
        shutil.copy2(source, target)
        target.chmod(target.stat().st_mode | stat.S_IWUSR)
