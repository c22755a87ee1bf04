"""The two ways in which a command fails, and what turns other errors into the first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """A fault in what the user gave. Its message names the file and the cause, and the exit status is 2."""


class CheckFailed(Exception):
    """A check ran and did not pass. Its message is the command's output, and the exit status is 1."""


@contextmanager
def blaming(file: Path | str, action: str = "write") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{file}: cannot {action}: {error.strerror}") from error


@contextmanager
def within(source: Path | str, place: str = "") -> Iterator[None]:
    """For reading a result file's fields, of which any may be missing or wrong."""
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"the field {error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{source}: damaged result file: {f'in {place}, ' if place else ''}{cause}") from error
