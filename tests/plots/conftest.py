import gzip
import json
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from sparsemark_report.cli import main
from sparsemark_report.figures.style import FILE_TYPES, house_style
from sparsemark_report.reading import read_results
from synthetic import result

sys.path.insert(0, str(Path(__file__).parents[2] / "docs" / "tools"))


@pytest.fixture
def result_file(tmp_path):
    """Writes a result and returns its path. test_schema.py checks that such results are as the harness's are."""

    def write(*cases, name="result.json", **options):
        content = json.dumps(result(*cases, **options)).encode()
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return tmp_path / name

    return write


@pytest.fixture
def only_svg():
    """For tests that read no other type, since each takes as long again."""
    with patch.dict(FILE_TYPES, {"svg": FILE_TYPES["svg"]}, clear=True):
        yield


@pytest.fixture
def run_of(result_file):
    return lambda *cases, **options: read_results([result_file(*cases, **options)])[0].runs[0]


@pytest.fixture
def result_of(result_file):
    return lambda *cases, **options: read_results([result_file(*cases, **options)])[0]


@pytest.fixture
def styled():
    with house_style():
        yield


@pytest.fixture
def report(capsys):
    """Runs the command, checks its exit status, and returns what it printed."""

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capsys.readouterr()

    return run
