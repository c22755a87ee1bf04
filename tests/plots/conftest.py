import json

import pytest

from sparsemark_report.cli import main
from sparsemark_report.figures.style import house_style
from sparsemark_report.reading import read_results, read_runs
from synthetic import SCHEMA, result


@pytest.fixture
def result_file(tmp_path):
    """Writes a result that the schema accepts, and returns its path."""

    def write(*cases, name="result.json", **options):
        content = result(*cases, **options)
        SCHEMA.validate(content)
        (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / name

    return write


@pytest.fixture
def run_of(result_file):
    return lambda *cases, **options: read_runs([result_file(*cases, **options)])[0]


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
