"""Real matrices at their true size, and the time to solution: the figures that the README opens with."""

from sparsemark_report.model import TUNED
from sparsemark_report.text import duration_text, ratio_text

from . import Contest, Results, Rows, Tables, Values, mean, name_of, ratios
from .performance import MACHINES, VENDORS

PRODUCTS = VENDORS | {"H200": "cusparse.*|kokkos.*"}
SOLVERS = {"H200": "amgx.*", "2 EPYC cores": "hypre.*|petsc.*"}


def products(results: Results, machine: str) -> list[Contest]:
    return sorted(results.of(f"{MACHINES[machine]}-real", "spmv"), key=lambda one: name_of(one).lower())


def solves(results: Results, machine: str) -> list[Contest]:
    return results.of(f"{MACHINES[machine]}-time-to-solution", "time-to-solution")


def summary(found: list[float]) -> str:
    losses = sum(one < 1 for one in found)
    return f"{mean(found)}; at worst {ratio_text(min(found))}" + (f"; slower on {losses}" if losses else "")


def headline(results: Results) -> Rows:
    rows = [["On", "SpMV, 35 real matrices", "Time to solution, 6 problems"]]
    for machine, peers in PRODUCTS.items():
        solved = summary(ratios(solves(results, machine), SOLVERS[machine])) if machine in SOLVERS else "not measured"
        rows.append([machine, summary(ratios(products(results, machine), peers)), solved])
    return rows


def real(results: Results) -> Rows:
    def cell(contest: Contest, peers: str) -> str:
        gain = contest[TUNED].gains_from
        return mean(ratios([contest], peers)) + (f" by {gain}" if gain else "")

    columns = [(products(results, machine), peers) for machine, peers in PRODUCTS.items()]
    columns.insert(1, (columns[0][0], "cusparse-csr.*"))
    rows = [["Matrix", "`tuned` on the H200", "H200", "H200, over cuSPARSE CSR", "16 Xeon cores", "2 EPYC cores"]]
    for line in zip(*(contests for contests, _ in columns), strict=True):
        cells = (cell(contest, peers) for contest, (_, peers) in zip(line, columns, strict=True))
        rows.append([name_of(line[0]), duration_text(line[0][TUNED].seconds), *cells])
    return [*rows, ["Geometric mean", "", *(mean(ratios(*column)) for column in columns)]]


def time_to_solution(results: Results, machine: str) -> Rows:
    rows = [["Problem", "`tuned`", "Iterations", "The fastest peer", "Its time", "Speed-up"]]
    for contest in solves(results, machine):
        own = contest[TUNED]
        peer = min((case for case in contest.values() if case.peer), key=lambda case: case.seconds)
        ours = duration_text(own.seconds), f"{own.iterations:,}"
        theirs = f"`{peer.variant}`", duration_text(peer.seconds)
        rows.append([name_of(contest), *ours, *theirs, mean(ratios([contest], SOLVERS[machine]))])
    return rows


def values(results: Results) -> Values:
    scalar = (contest for contest in solves(results, "H200") if "elasticity" not in name_of(contest))
    return {"amgx-scalar": mean(ratios(scalar, SOLVERS["H200"]))}


TABLES: Tables = {
    "headline": headline,
    "real": real,
    "h200-time-to-solution": lambda r: time_to_solution(r, "H200"),
    "2-cores-time-to-solution": lambda r: time_to_solution(r, "2 EPYC cores"),
}
