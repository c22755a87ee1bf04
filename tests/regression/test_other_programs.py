"""Google Benchmark JSON as other programs, and older versions of the library, write it."""

import json
import random
import shlex
import statistics

import pytest
from made_up import case, foreign, headline, result, row, table, untimed, verdicts

from sparsemark_report.regression.samples import parse_result_set

PLAIN = json.dumps(foreign(row("BM_nan: inf", 840, 0, rate=7)), indent=2)


def times(document):
    content = document if isinstance(document, bytes) else json.dumps(document).encode()
    cases = parse_result_set(content, "file", "real").cases
    return {name: pytest.approx(1e9 * seconds) for name, samples in cases.items() for seconds in samples.seconds}


@pytest.mark.parametrize(
    "content",
    [
        f"solver bench 2.1\nbackend: OpenMP\n{PLAIN}\nDone.\n".encode(),
        f'grid {{4, 4}}, 5" disk\n{{"threads": 2}}\n{{"open\nready: {PLAIN}{{"leaks": 0}} }}'.encode(),
        f"Müller's bench\n{PLAIN}".encode("latin-1"),
        f"a title\n{PLAIN}\n".replace("\n", "\r\n").encode("utf-8-sig"),
        f"a title\n{PLAIN}\n".encode("utf-16"),
        f"a title\n{json.dumps(json.loads(PLAIN), sort_keys=True)}".encode(),
        *(
            PLAIN.replace('"rate": 7', f'"rate": {value},"solver_iterations":{value}').encode()
            for value in ("nan", "-nan", "inf", "-inf", "NaN", "-NaN", "-Infinity", "-nan(ind)", "1.#INF00e+000")
        ),
    ],
    ids=lambda content: str(len(content)),
)
def test_a_banner_or_a_counter_that_is_no_number_changes_nothing(content):
    assert times(content) == {"BM_nan: inf": 840}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"a title\n{PLAIN[:-20]}", "truncated or not JSON"),
        (f"{PLAIN}\n{PLAIN[:-20]}", "truncated or not JSON"),
        (f"{PLAIN}\n{PLAIN}", f"bad.json:{len(PLAIN.splitlines()) + 1}: a second set of results"),
        ("a title\n" + PLAIN.replace("[\n", "[\nstep 1\n"), "line 8 column 1"),
        (PLAIN.replace("[\n", "[\nstep 1\n"), "--benchmark_out keeps"),
        (PLAIN.replace("840", '"840"'), "'real_time' is not a number"),
    ],
    ids=["cut", "second-cut", "two", "line", "text-inside", "text-time"],
)
def test_damage_is_not_taken_for_a_banner(command, tmp_path, content, cause):
    (bad := tmp_path / "bad.json").write_text(content)
    assert cause in command("compare", bad, bad, status=2)


def test_a_benchmark_is_not_hidden_by_its_namesake(compare):
    base, new = (foreign(row("BM_Fill", ns, 0), row("BM_Fill", 50_000, 1)) for ns in (20, 200))
    changes = {each["Case"]: each["Change"] for each in table(compare(base, new, status=1))}
    assert changes == {"BM_Fill (1 of 2)": "+900.0%", "BM_Fill (2 of 2)": "+0.0%"}


def test_namesakes_are_not_matched_if_their_number_changed(compare):
    new = foreign(row("BM", 20, 0), row("BM", 500_000, 1))
    printed = compare(foreign(row("BM", 50_000, 0)), new, status=1)
    assert verdicts(printed) == {"BM": "FAIL: vanished", "BM (1 of 2)": "added", "BM (2 of 2)": "added"}


def test_namesakes_in_two_programs_stay_apart(saved, command, tmp_path):
    for side, ns in (("base", 20), ("new", 200)):
        for program, time in (("small", ns), ("large", 50_000)):
            saved(f"{side}/{program}.json", foreign(row("BM", time, 0), executable=f"{side}/{program}", commit=side))
    printed = command("compare", tmp_path / "base", tmp_path / "new", status=1)
    assert verdicts(printed) == {"BM (small)": "FAIL: slower", "BM (large)": "inconclusive"}
    assert "in 2 cases over 2 commits" in command("history", tmp_path, "--out", tmp_path / "out", status=0)


def written(name, family, repetitions, version, aggregates_only):
    """A benchmark's rows in a version of the library."""
    rows = [] if aggregates_only else [(name, ns, {"repetition_index": i}) for i, ns in enumerate(repetitions)]
    if len(repetitions) > 1:
        for kind, figure in (("mean", statistics.mean), ("median", statistics.median), ("stddev", statistics.stdev)):
            rows.append((f"{name}_{kind}", figure(repetitions), {"run_type": "aggregate", "aggregate_name": kind}))
    for own_name, ns, fields in rows:
        if version == "1.4":
            yield row(own_name, ns, iterations=1000 + family)
            continue
        indices = {"family_index": family, "per_family_instance_index": 0} if version == "1.6" else {}
        yield row(own_name, ns, run_name=name, run_type="iteration", repetitions=len(repetitions)) | indices | fields


@pytest.mark.parametrize("version", ["1.4", "1.5", "1.6"])
@pytest.mark.parametrize(("repeats", "aggregates_only"), [(1, False), (3, False), (3, True)])
def test_each_registered_benchmark_is_one_case_with_its_median(version, repeats, aggregates_only):
    for seed in range(30):
        draw = random.Random(seed)
        names = draw.choices(["BM_a", "BM_b/8", "BM_c", "BM_sum_mean", "BM_sum_stddev"], k=6)
        samples = [[draw.uniform(1, 1000) for _ in range(repeats)] for _ in names]
        blocks = [list(written(names[i], i, samples[i], version, aggregates_only)) for i in range(6)]
        if version == "1.6":  # --benchmark_enable_random_interleaving
            draw.shuffle(blocks)
        expected = {}
        for i, name in enumerate(names):
            position = f" ({names[: i + 1].count(name)} of {names.count(name)})" if names.count(name) > 1 else ""
            expected[name + position] = statistics.median(samples[i])
        assert times(foreign(*(each for block in blocks for each in block))) == expected


def test_old_aggregates_are_no_cases(compare):
    def side(scatter):
        raw = [row("BM_Hash/32", 1500 + scatter * k) for k in (-1, 0, 1)]
        fit = [row("BM_Hash_BigO", scatter, iterations=0), {"name": "BM_Hash_RMS", "rms": scatter}]
        return foreign(*raw, row("BM_Hash/32_mean", 1500), row("BM_Hash/32_stddev", scatter), *fit)

    (only,) = table(compare(side(1), side(12), status=0))
    assert (only["Case"], only["Change"]) == ("BM_Hash/32", "+0.0%")
    assert times(foreign(row("BM_mean", 1500), row("BM_stddev", 0))) == {"BM": 1500}


@pytest.mark.parametrize(
    ("before", "after", "note"),
    [
        (0, 0, "'real_time' is 0 on both sides"),
        (0, 5, "'real_time' is 0 in the base"),
        (5, 0, "'real_time' is 0 on the new side"),
        (5, float("nan"), "'real_time' is not a positive, finite number on the new side"),
    ],
)
def test_a_time_of_zero_is_named_and_the_rest_are_judged(compare, before, after, note):
    base = foreign(row("copy", 840, 0), row("nothing", before, 1))
    slower, same = (foreign(row("copy", ns, 0), row("nothing", after, 1)) for ns in (3360, 840))
    printed = compare(base, slower, status=1)
    assert verdicts(printed) == {"copy": "FAIL: slower", "nothing": "not comparable"}
    assert table(printed)[1]["Note"] == note
    assert headline(compare(base, same, "--noise", "1", status=0)) == "passed in 1 of 2 cases, undecided in 1"
    compare(base, same, "--noise", "1", "--fail-on", "inconclusive", status=int(before != after))


def test_only_the_same_error_on_both_sides_is_no_regression(compare):
    def side(message):
        return foreign(row("copy", 840, 0), row("device", 0, 1, error_occurred=True, error_message=message))

    listed = table(compare(side("no device"), side("no device"), status=0))[1]
    assert (listed["Verdict"], listed["Note"]) == ("untimed", "the same error on both sides: no device")
    assert verdicts(compare(side("no device"), side("diverged"), status=1))["device"] == "FAIL: wrong"
    wrong = result(case("a"), untimed("b", "wrong", error_message="row 3 is off"))
    assert verdicts(compare(wrong, wrong, status=1))["b"] == "FAIL: wrong"


def test_the_gate_asks_for_namesakes_by_their_own_name(saved, command):
    def program(name, ns):
        path = saved(name, foreign(row("BM", ns, 0), row("BM", 50_000, 1)))
        return f'echo banner; echo BM | grep -qE "$BENCHMARK_FILTER" && cat {shlex.quote(str(path))}'

    sides = "--base", program("base.json", 20), "--new", program("new.json", 200)
    printed = command("gate", *sides, "--pairs", "3", status=1)
    assert verdicts(printed) == {"BM (1 of 2)": "FAIL: slower", "BM (2 of 2)": "same"}
