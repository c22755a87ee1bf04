"""Numbers and users' text, for people to read."""


def printable(text: str) -> str:
    """Spells out control characters, which would break a line, an SVG file or a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def three_digits(value: float) -> str:
    """At least three significant digits, without an exponent."""
    rounded = f"{value:.2e}"
    return f"{value:.{max(0, 2 - int(rounded.partition('e')[2]))}f}" if value else "0"


def duration_unit(seconds: float) -> tuple[str, float]:
    """The largest unit in which the duration rounds to at least 1, and its length in seconds."""
    units = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))
    return next(((unit, scale) for unit, scale in units if seconds >= 0.9995 * scale), ("ns", 1e-9))


def duration_text(seconds: float) -> str:
    unit, scale = duration_unit(seconds)
    return f"{three_digits(seconds / scale)} {unit}"


def bytes_text(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:g} B"
