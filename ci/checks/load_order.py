"""Checks the order of the GPU kernels' loads.

A kernel that may start early must touch no memory before it has waited for the one before it.

The sliced product's loops must start all their loads before they multiply. A thread stalls at the multiply, so a load
behind it costs one more wait for memory: a tenth of the product's time. The kernel has 32 registers, and a change as
small as a larger argument can make ptxas order it so.
usage: cuobjdump --dump-sass PROGRAM | load_order.py
"""

import re
import sys
from collections.abc import Iterator

# The mangled arguments of MultiplySlots: its value type, and whether it is the deep form.
KERNEL = re.compile(r"MultiplySlotsI\w+?_([df])Lb([01])E")
ACCESS_OR_JUMP = re.compile(r"\b(LDG?|STG?|ATOMG?|REDG?|BRA|CALL|EXIT)\b")
# One loop has never fitted. It takes triples with 32-bit indices, most of which go to the deep form.
LATE_LOOPS = {("d", "0"): 1}


def inner_loops(code: str) -> Iterator[str]:
    """Each innermost loop that loads and multiplies, with L for a load and * for a multiply."""
    steps = [(int(at, 16), text) for at, text in re.findall(r"/\*([0-9a-f]+)\*/\s+(.*?);", code)]
    jumps = [(int(to[1], 16), at) for at, text in steps if (to := re.search(r"BRA.* (0x[0-9a-f]+)", text))]
    loops = [(start, end) for start, end in jumps if start < end]
    for start, end in loops:
        if any(start <= first and last < end for first, last in loops):
            continue
        body = " ".join(text for at, text in steps if start <= at <= end)
        word = "".join("L" if name == "LDG" else "*" for name in re.findall(r"\bLDG|\b[DF]FMA|\b[DF]MUL", body))
        if "L" in word and "*" in word:
            yield word


def faults(listing: str) -> Iterator[str]:
    functions = [function.partition("\n") for function in listing.split("Function : ")[1:]]
    for name, _, code in functions:
        before, wait, _ = code.partition("ACQBULK")
        if "run_threads" in name and (not wait or ACCESS_OR_JUMP.search(before)):
            yield f"{name} does not wait for earlier work before all else"
    kernels = [(name, form, code) for name, _, code in functions if (form := KERNEL.search(name))]
    if not kernels:
        yield "the listing has no MultiplySlots kernel"
    for name, form, code in kernels:
        loops = list(inner_loops(code))
        if not loops:
            yield f"no loop was recognised in {name}"
        if sum("*L" in loop for loop in loops) > LATE_LOOPS.get((form[1], form[2]), 0):
            yield f"a load (L) follows a multiply (*) in the loops {' '.join(loops)} of {name}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(sys.stdin.read())) or 0)
