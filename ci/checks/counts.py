"""Holds the counts that ci/count-gate.sh took against those of the base commit.

Standard input has the values of the Count-rise trailers since that commit: a pattern of case names, then a reason.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

Counts = dict[str, dict[str, int]]

# The rise that each count may show: a share, or so many events if that is more. Where arrays lie moves a few misses.
TOLERANCES = {"instructions": (0.02, 0), "l1_misses": (0.03, 200), "last_misses": (0.03, 200), "moved_bytes": (0, 0)}


def read_dumps(folder: Path) -> Counts:
    """Callgrind's format leaves off the zeros at the end of a line."""
    events = {}
    for path in folder.glob("callgrind.out.*"):
        lines = [line.replace("desc: Trigger: ", "").partition(": ") for line in path.read_text().splitlines()]
        fields = {key: value for key, _, value in lines}
        names, totals = fields["events"].split(), map(int, fields["totals"].split())
        events[fields["Client Request"]] = dict.fromkeys(names, 0) | dict(zip(names, totals, strict=False))
    counts = {}
    for line in (folder / "moved.tsv").read_text().splitlines():
        name, moved = line.split("\t")
        seen = events[name]
        if not seen["Ir"]:
            raise ValueError(f"{folder}: callgrind counted no instruction in {name}")
        values = seen["Ir"], seen["D1mr"] + seen["D1mw"], seen["DLmr"] + seen["DLmw"], int(moved)
        counts[name] = dict(zip(TOLERANCES, values, strict=True))
    if not counts:
        raise ValueError(f"{folder}: no case was counted")
    return counts


def read_declarations(lines: Iterable[str]) -> dict[str, str]:
    """The reason for each pattern."""
    reasons = {}
    for line in filter(str.strip, lines):
        pattern, *reason = line.split(maxsplit=1)
        if not reason:
            raise ValueError(f"'Count-rise: {pattern}' gives no reason")
        reasons[pattern] = reason[0].strip()
    return reasons


def differences(base: Counts, counts: Counts) -> Iterator[tuple[str, str, str]]:
    """The verdict on each, its case, and what it is."""
    for name in sorted(base.keys() | counts.keys()):
        if name not in base or name not in counts:
            yield ("FAIL", name, "vanished") if name in base else ("new", name, "not in the base")
            continue
        for kind, (share, least) in TOLERANCES.items():
            old, new = base[name][kind], counts[name][kind]
            if abs(new - old) > max(share * old, least):
                yield (
                    "FAIL" if new > old else "better",
                    name,
                    f"{kind} {old:,} -> {new:,} ({new / max(old, 1) - 1:+.1%})",
                )


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path)
    parser.add_argument("new", type=Path)
    arguments = parser.parse_args(argv)
    try:
        base, counts, reasons = read_dumps(arguments.base), read_dumps(arguments.new), read_declarations(sys.stdin)
    except (OSError, ValueError) as error:
        print(f"count gate: {error}", file=sys.stderr)
        return 2
    failed = False
    for verdict, name, text in differences(base, counts):
        reason = next((reason for pattern, reason in reasons.items() if fnmatchcase(name, pattern)), None)
        if verdict == "FAIL" and reason:
            print(f"declared {name}: {text}: {reason}")
        else:
            print(f"{verdict:<8} {name}: {text}")
            failed |= verdict == "FAIL"
    advice = "; if a rise is meant, end a commit's message with 'Count-rise: PATTERN REASON'" if failed else ""
    print(f"count gate: {'failed' if failed else 'passed'} on {len(counts)} cases{advice}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
