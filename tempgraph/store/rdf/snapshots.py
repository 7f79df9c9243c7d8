"""Oxigraph folders that many processes can share.

Oxigraph allows one writer, and no reader beside it. So a snapshot is never written once it has its
name: the next is made from hard links to its files, under a lock, and then renamed into place.
Readers hold a shared lock on theirs, which only keeps it from being deleted.
"""

import fcntl
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT, _DONE = "draft-", "snapshot-"


def private_folder(candidates: Iterable[Path]) -> Path | None:
    """The first that exists or can be made, and that no other user can read or swap."""
    user = os.geteuid()
    for folder in candidates:
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            parent = folder.parent.stat()
            # By convention a group with the user's own number has no other member.
            writers = parent.st_mode & (0o002 if parent.st_gid == user else 0o022)
            if parent.st_uid not in (user, 0) or (writers and not parent.st_mode & stat.S_ISVTX):
                continue
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
                (folder / ".gitignore").write_text("*\n")
            found = folder.lstat()
            if stat.S_ISDIR(found.st_mode) and found.st_uid == user:
                # A copy may have lost its permissions, and some file systems have none.
                if found.st_mode & 0o077:
                    folder.chmod(0o700)
                if not folder.stat().st_mode & 0o077 and os.access(folder, os.W_OK):
                    return folder
    return None


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


class Snapshots:
    """The snapshots in one folder. Each carries a label, which says what it holds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest(self) -> Path | None:
        return max(self.folder.glob(f"{_DONE}*"), default=None)

    @staticmethod
    def label(snapshot: Path) -> str:
        return snapshot.name.split("-", 3)[3]

    @contextmanager
    def reading(self, snapshot: Path) -> Iterator[None]:
        """Keep a snapshot from being deleted. Raises FileNotFoundError if it just was."""
        with _locked(snapshot, fcntl.LOCK_SH):
            snapshot.stat()
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Wait for the turn to make a snapshot. Afterwards, delete those that nobody needs."""
        with _locked(self.folder, fcntl.LOCK_EX):
            self._tidy()
            try:
                yield
            finally:
                self._tidy()

    def draft(self) -> Path:
        """A path at which to make the next snapshot."""
        return self.folder / f"{_DRAFT}{secrets.token_hex(4)}"

    def publish(self, draft: Path, label: str) -> Path:
        newest, unique = self.newest(), draft.name.removeprefix(_DRAFT)
        number = int(newest.name.split("-")[1]) + 1 if newest else 1
        return draft.rename(self.folder / f"{_DONE}{number:012}-{unique}-{label}")

    def _tidy(self) -> None:
        for old in sorted(self.folder.glob(f"{_DONE}*"))[:-1]:
            with suppress(OSError), _locked(old, fcntl.LOCK_EX | fcntl.LOCK_NB):
                old.rename(self.folder / f"{_DRAFT}{old.name}")
        for draft in self.folder.glob(f"{_DRAFT}*"):
            shutil.rmtree(draft, ignore_errors=True)
