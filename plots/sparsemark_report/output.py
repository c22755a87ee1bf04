"""The one way to write an output: `claim` it before the work, and `write_files` when it is whole."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import InputError, blaming

if sys.platform != "win32":
    import fcntl

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2


def same_file(one: Path | int, other: Path | int) -> bool:
    """Under any spelling, link or descriptor. A file that does not exist is the same as none."""
    try:
        return os.path.samestat(os.stat(one), os.stat(other))  # noqa: PTH116
    except (OSError, ValueError):
        return False


def target_of(path: Path) -> Path:
    """Where its symbolic links lead."""
    return Path(os.path.realpath(path))


def beside(path: Path, ending: str) -> Path:
    """A hidden name beside the target. It is the same in every process, so the next one clears a killed one's away."""
    target = target_of(path)
    return target.with_name(f".sparsemark-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.{ending}")


def standard_stream(path: Path) -> int | None:
    return next((stream for stream in (STANDARD_OUTPUT, STANDARD_ERROR) if same_file(path, stream)), None)


def is_stream(path: Path) -> bool:
    """A device, a pipe or what this process prints to. It is written in place, since a rename would cut it off."""
    return (path.exists() and not path.is_file()) or standard_stream(path) is not None


def check_printing(inputs: Iterable[Path]) -> None:
    for source in inputs:
        if same_file(source, STANDARD_OUTPUT) and source.is_file():
            raise InputError(f"standard output: cannot write: it is the input {source}")


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    with blaming(path):
        with suppress(FileNotFoundError):
            path.stat()  # Fails for a loop of links, and below a file.
        target = target_of(path)  # In missing/../name, the file shows only once the path is resolved.
        for source in inputs:
            if same_file(target, source) and source.is_file():
                raise InputError(f"{path}: cannot write: it is the input {source}")
        if target.is_dir():
            raise InputError(f"{path}: cannot write: it is a folder")
        if target.is_file() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot write: it is read-only")


def try_lock(descriptor: int) -> bool:
    """False if another process holds it. Windows and some cluster file systems have no such lock, and go without."""
    if sys.platform != "win32":
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


@contextmanager
def locked(path: Path, name: Path) -> Iterator[None]:
    """The kernel frees the lock when its process ends in any way. `name` stands for the path in messages."""
    lock = beside(path, "lock")
    while True:
        with blaming(name):
            lock.parent.mkdir(parents=True, exist_ok=True)
            file = lock.open("ab")
        with file:
            if not try_lock(file.fileno()):
                raise InputError(f"{name}: cannot write: another process is writing it")
            if same_file(lock, file.fileno()):  # Otherwise its last holder removed it after we opened it.
                try:
                    yield
                finally:
                    with suppress(OSError):
                        lock.unlink()
                return


@contextmanager
def claim(paths: Sequence[Path], inputs: Sequence[Path] = ()) -> Iterator[None]:
    """Refuses outputs that cannot or must not be written, and keeps other processes from them until the block ends."""
    check_printing(inputs)
    for path in paths:
        check_output(path, inputs)
    files = [path for path in paths if not is_stream(path)]
    for place, path in enumerate(files):
        if target_of(path) in map(target_of, files[:place]):
            raise InputError(f"{path}: cannot write: it is given for two outputs")
    with ExitStack() as locks:
        for path in files:
            locks.enter_context(locked(path, path))
        yield


def write_files(contents: Iterable[tuple[Path, bytes]]) -> None:
    """Writes each beside its target, and renames them in order once all are whole. The caller holds their lock."""
    parts: dict[Path, Path] = {}
    try:
        for path, content in contents:
            with blaming(path):
                if is_stream(path):
                    stream = standard_stream(path)
                    with os.fdopen(os.dup(stream), "wb") if stream else path.open("wb") as file:
                        file.write(content)
                else:
                    parts[path] = beside(path, "part")
                    write_part(parts[path], content, target_of(path))
        for path, part in parts.items():
            with blaming(path):
                part.replace(target_of(path))
    finally:
        for part in parts.values():
            with suppress(OSError):
                part.unlink()


def write_part(part: Path, content: bytes, target: Path) -> None:
    part.unlink(missing_ok=True)
    with part.open("xb") as file:
        with suppress(OSError):  # There may be no target yet, and some file systems keep no permissions.
            shutil.copymode(target, part)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_file(path: Path, content: bytes) -> None:
    """For an output that takes no time to make."""
    with claim([path]):
        write_files([(path, content)])


def print_output(text: str) -> None:
    """Writes UTF-8 whatever the locale. A reader that stops early, such as `head`, is no error."""
    if sys.stdout is None:
        raise InputError("standard output: cannot write: it is closed")
    try:
        rest = memoryview(text.encode())
        while rest:  # Unbuffered, as under PYTHONUNBUFFERED, a write that fills the disk is only cut short.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits.
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"standard output: cannot write: {error.strerror}") from error
