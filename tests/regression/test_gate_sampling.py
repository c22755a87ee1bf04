"""The gate on a simulated machine."""

import numpy as np
import pytest

from sparsemark_report.errors import InputError
from sparsemark_report.regression.gate import CommandPair, gate, looks
from sparsemark_report.regression.outcome import decide
from sparsemark_report.regression.samples import ResultSet, Samples
from sparsemark_report.regression.verdicts import Policy


class Machine:
    """Its speed drifts and now and then jumps by half, and one run in twenty is disturbed besides."""

    def __init__(self, seed):
        self.random, self.mood, self.log = np.random.default_rng(seed), 1.0, []

    def factor(self):
        self.mood *= self.random.lognormal(0, 0.02) * self.random.choice([1, 1.5, 1 / 1.5], p=[0.94, 0.03, 0.03])
        return self.mood * (2 if self.random.random() < 0.05 else 1)


class Program:
    def __init__(self, machine, side, cases):
        self.machine, self.side, self.cases = machine, side, cases

    def run(self, wanted=()):
        self.machine.log.append((self.side, tuple(wanted)))
        factor, draw = self.machine.factor(), self.machine.random.lognormal
        cases = {
            name: Samples("ok", "", (factor * time * draw(0, noise),)) for name, (time, noise) in self.cases.items()
        }
        return ResultSet(self.side, {}, {}, "", "", cases)


def run_gate(machine, *commands, kind=Program):
    policy = Policy(0.05, 0.05, False)
    sides = [CommandPair(Program(machine, "base", base), kind(machine, "new", new), policy) for base, new in commands]
    return {one.name: one for one in gate(sides, looks(10, 80), lambda _: None).judgements}


def test_looks_double_up_to_the_limit():
    assert (looks(10, 80), looks(10, 25), looks(10, 10), looks(10, 4)) == ([10, 20, 40, 80], [10, 20, 25], [10], [4])


def test_it_finds_the_slowed_case_alone_though_the_machine_drifts():
    base = dict.fromkeys("abcdefgh", (1, 0.04))
    runs = [run_gate(Machine(seed), (base, base | {"c": (1.15, 0.04), "f": (0.7, 0.04)})) for seed in range(25)]
    assert [[name for name in run if run[name].verdict == "slower"] for run in runs] == [["c"]] * 25
    assert all(run["f"].verdict == "faster" for run in runs)


def test_looking_several_times_keeps_the_risk():
    base, new = (dict.fromkeys("abcdefgh", (time, 0.04)) for time in (1, 1.05))
    runs = [run_gate(Machine(seed), (base, new)) for seed in range(60)]
    assert sum(any(one.verdict == "slower" for one in run.values()) for run in runs) <= 6


def test_only_doubtful_cases_get_more_pairs_and_the_sides_take_turns():
    machine = Machine(1)
    machine.factor = lambda: 1
    calm, mixed = {"calm": (1, 0.001)}, {"quiet": (1, 0.001), "wild": (1, 1)}
    run = run_gate(machine, (calm, calm), (mixed, mixed))
    assert {name: len(one.new.seconds) for name, one in run.items()} == {"calm": 10, "quiet": 10, "wild": 80}
    assert run["wild"].verdict == "inconclusive"
    assert len(machine.log) == 2 * (10 + 80)
    assert machine.log[40:] == [(side, ("wild",)) for side in ("base", "new", "new", "base")] * 35


@pytest.mark.parametrize(("late", "verdict"), [({"a": Samples("wrong", "a race")}, "wrong"), ({}, "vanished")])
def test_a_fault_in_a_later_run_counts(late, verdict):
    class Flaky(Program):
        def run(self, wanted=()):
            return super().run(wanted) if len(self.machine.log) < 9 else ResultSet("new", {}, {}, "", "", late)

    cases = {"a": (1, 0.01)}
    assert run_gate(Machine(0), (cases, cases), kind=Flaky)["a"].verdict == verdict


def test_a_case_belongs_to_one_pair_of_commands():
    cases = {"a": (1, 0.01)}
    with pytest.raises(InputError, match="more than one pair"):
        run_gate(Machine(0), (cases, cases), (cases, cases))


@pytest.mark.parametrize(("time", "slower"), [(1, False), (1.2, True)])
def test_cases_that_stay_in_doubt_are_judged_together(time, slower):
    machine, policy = Machine(0), Policy(0.05, 0.05, False)
    base, new = (Program(machine, "", dict.fromkeys(map(str, range(60)), (own, 0.25))) for own in (1, time))
    outcome = decide(gate([CommandPair(base, new, policy)], looks(10, 10), lambda _: None), [], 0.05, False)
    assert outcome.pooled.slower == slower
    assert outcome.pooled.change.low < time - 1 < outcome.pooled.change.high
