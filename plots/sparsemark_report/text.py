"""Numbers and users' text, for people to read."""


def printable(text: str) -> str:
    """Spells out control characters, which would break a line, an SVG file or a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def three_digits(value: float) -> str:
    """At least three significant digits, without an exponent."""
    rounded = f"{value:.2e}"
    return f"{value:.{max(0, 2 - int(rounded.partition('e')[2]))}f}" if value else "0"


def duration_text(seconds: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * scale:
            return f"{three_digits(seconds / scale)} {unit}"
    return f"{three_digits(seconds / 1e-9)} ns"


def bytes_text(size: float) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size >= scale:
            return f"{size / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{size:g} B"
