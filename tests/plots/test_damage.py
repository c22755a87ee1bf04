import json
import random

from sparsemark_report.cli import main
from synthetic import ON_GPU, failed, on_vectors, patterns, result, solved, timed

WRONG = [None, "", "text", -1, 0, 1e308, 5e-324, True, [], [0], {}, {"a": 1}]


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def damaged(seed):
    cases = [timed("tuned", payback_calls=9), timed("mkl", setup_seconds=0), solved("tuned"), on_vectors("tuned", 64)]
    rows = [case[-2:] for case in (*cases, failed("csr-row", "no"))]
    content = json.loads(json.dumps(result(*rows, matrices=patterns("a.mtx"), **ON_GPU)))
    if seed // 4 % 2:  # as release 0.1.0 wrote it
        for row in content["benchmarks"]:
            del row["operation"]
    choose = random.Random(seed).choice
    holder, key = choose(list(slots(content)))
    holder[key] = choose(WRONG)
    return json.dumps(content)


def test_any_wrong_value_gives_a_table_or_one_line(result_file, tmp_path, capsys):
    good, bad = result_file(timed("tuned"), on_vectors("tuned", 64)), tmp_path / "bad.json"
    statuses = set()
    for seed in range(800):
        bad.write_text(damaged(seed))
        status = main(["table", str(good), str(bad), "--show", ("cases", "findings", "times", "portability")[seed % 4]])
        out, err = capsys.readouterr()
        statuses.add(status)
        assert (bool(out), err.count("\n"), str(bad) in err) == ((False, 1, True) if status else (True, 0, False)), seed
    assert statuses == {0, 2}
