from pathlib import Path

import pytest

from sparsemark_report.errors import InputError
from sparsemark_report.reading import join_shards


def shard(name, machine="A"):
    context = {"machine": machine, "complete": True, "settings": {"shard": name}}
    return Path(f"{name}-{machine}"), {"context": context, "benchmarks": [{"matrix": name}]}


def test_only_the_shards_of_one_sweep_are_joined():
    joined = join_shards([shard("1/2"), shard(""), shard("1/2", machine="B"), shard("2/2"), shard("")])
    assert [[row["matrix"] for row in result["benchmarks"]] for _, result in joined] == [
        ["1/2", "2/2"],
        [""],
        ["1/2"],
        [""],
    ]
    assert [result["context"]["complete"] for _, result in joined] == [True, True, False, True]


def test_a_shard_given_twice_is_refused():
    with pytest.raises(InputError, match="shard 1/2 of this sweep is also in"):
        join_shards([shard("1/2"), shard("1/2")])


def test_every_shard_brings_its_matrices():
    shards = [shard("1/2"), shard("2/2")]
    for place, (_, result) in enumerate(shards):
        result["context"]["matrices"] = {f"fingerprint {place}": {}}
    ((_, joined),) = join_shards(shards)
    assert list(joined["context"]["matrices"]) == ["fingerprint 0", "fingerprint 1"]


@pytest.mark.parametrize("field", ["commit", "sparsemark_commit", "label"])
def test_shards_of_other_commits_or_labels_are_other_sweeps(field):
    shards = [shard("1/2"), shard("2/2")]
    shards[1][1]["context"][field] = "other"
    assert [result["context"]["complete"] for _, result in join_shards(shards)] == [False, False]
