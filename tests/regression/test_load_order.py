import runpy
from pathlib import Path

import pytest

faults = runpy.run_path(str(Path(__file__).parents[2] / "ci/checks/load_order.py"))["faults"]

TEXT = {"w": "ACQBULK", "L": "@!P0 LDG.E.64 R8, [R4.64]", "*": "DFMA R8, R8, R20, R16", "c": "LDC.64 R4, c[0x0][0x270]"}


def listing(form, code):
    """A kernel in which each pair of brackets is a loop."""
    lines, starts = [], []
    for sign in code:
        if sign == "(":
            starts.append(16 * len(lines))
        else:
            lines.append(f"@P0 BRA {starts.pop():#x}" if sign == ")" else TEXT[sign])
    body = "".join(f"  /*{16 * place:04x}*/  {line} ;  /* 0x000fe2 */\n" for place, line in enumerate(lines))
    return f"\tFunction : _ZN13MultiplySlotsIS6_{form}EEEv\n{body}"


@pytest.mark.parametrize(
    ("form", "code", "passes"),
    [
        ("fLb0", "(LLc**c)", True),
        ("fLb0", "(c(LL**)L*(LL**)*L)", True),
        ("fLb0", "(LL*L*)", False),
        ("dLb1", "(LL**)(L*L*)", False),
        ("dLb0", "(LL**)(L*L*)", True),
        ("dLb0", "(L*L*)(L*L*)", False),
        ("dLb0", "LL**", False),
    ],
)
def test_only_an_inner_loop_that_loads_after_it_multiplies_fails(form, code, passes):
    assert (list(faults(listing(form, code))) == []) == passes


@pytest.mark.parametrize(("code", "passes"), [("cwL", True), ("Lw", False), ("cL", False), ("(c)wL", False)])
def test_a_kernel_that_may_start_early_must_wait_before_its_first_load(code, passes):
    early = listing("fLb0", code + "(LL**)").replace("_ZN", "_ZN11run_threadsI")
    assert (list(faults(early)) == []) == passes


def test_a_listing_without_the_kernel_fails():
    assert list(faults("\tFunction : _Z5other\n")) == ["the listing has no MultiplySlots kernel"]
