"""The command line."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from . import __version__, cases
from .errors import CheckFailed, InputError
from .given import read_given, with_given
from .latex import as_latex
from .model import Result
from .output import check_printing, print_output
from .reading import read_results
from .regression.options import add_commands
from .report_folder import PAGE, report_folder
from .selection import NAMES, selected
from .tables import as_csv, as_markdown
from .text import printable

HTML_EXAMPLE = "sparsemark-report html cpu.json gpu.json --out report"
TABLE_EXAMPLE = "sparsemark-report table cpu.json gpu.json --show machines"
CEILINGS_HELP = (
    "roofs measured elsewhere: a file of BabelStream's output, the memory's GB/s, or a list such as "
    "memory=3.9TB/s,L2=5500,link=55,compute=30TFLOP/s; may be repeated"
)
INCHES = {"": 1, "in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72.27}
NARROWEST, WIDEST = 3, 24  # inches


def figure_width(text: str) -> float:
    found = re.fullmatch(r"\s*(\d+\.?\d*)\s*(in|cm|mm|pt|)\s*", text.lower())
    if not found or not NARROWEST <= (inches := float(found[1]) * INCHES[found[2]]) <= WIDEST:
        cause = f"give a length from {NARROWEST}in to {WIDEST}in, such as 3.3in, 8.5cm, 85mm or 240pt"
        raise InputError(f"--figure-width {text}: {cause}")
    return inches


def read(arguments: argparse.Namespace) -> tuple[list[Result], list[Path]]:
    """The results, and every file that was read."""
    results = read_results(arguments.results)
    given = [read_given(text, arguments.results) for text in arguments.ceilings]
    results = with_given(results, given)
    for option in NAMES:
        if (pattern := getattr(arguments, option)) is not None:
            results = selected(results, option, pattern)
    return results, [*arguments.results, *(each.file for each in given if each.file)]


def html(arguments: argparse.Namespace) -> str:
    from .page import write_report  # Importing matplotlib takes most of a second, which no other command needs.

    width = None if arguments.figure_width is None else figure_width(arguments.figure_width)
    results, inputs = read(arguments)
    with report_folder(arguments.out, "html", inputs) as folder:
        write_report(results, folder, arguments.all_threads, width)
    return f"{printable(str(arguments.out / PAGE))}\n"


def table(arguments: argparse.Namespace) -> str:
    results, inputs = read(arguments)
    check_printing(inputs)
    runs = [run for result in results for run in result.runs]
    if arguments.show == "cases":
        return {"markdown": cases.markdown, "csv": cases.comma_separated, "latex": cases.latex}[arguments.format](runs)
    from . import summaries  # Likewise SciPy.

    if arguments.show == "findings":
        tables = [summaries.findings_table(results)]
    elif arguments.show == "machines":
        means, each = summaries.machine_tables(runs)
        if not each.rows:
            raise InputError(summaries.NOTHING_SHARED)
        if arguments.format == "csv":
            return as_csv(means.headings, [*means.rows, *each.rows])
        tables = [means.without_empty_columns(), each.without_empty_columns()]
    else:
        make = summaries.time_table if arguments.show == "times" else summaries.portability_table
        tables = [summaries.platform_table(runs), make(runs)]
        if arguments.show == "portability" and not tables[-1].rows:
            raise InputError("no two platforms in these results ran one kernel on the same matrix or vector length")
    if arguments.format == "csv":
        return as_csv(tables[-1].headings, tables[-1].rows)
    return "\n\n".join(map(as_latex if arguments.format == "latex" else as_markdown, tables)) + "\n"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sparsemark-report",
        description="Make reports from the result files of `sparsemark run`.",
        epilog=f"examples:\n  {HTML_EXAMPLE}\n  {TABLE_EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_command(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        epilog, raw = f"example:\n  {example}", argparse.RawDescriptionHelpFormatter
        return commands.add_parser(name, help=summary, description=summary, epilog=epilog, formatter_class=raw)

    def add(name: str, summary: str, example: str) -> argparse.ArgumentParser:
        command = add_command(name, summary, example)
        command.add_argument("results", metavar="RESULT", nargs="+", type=Path, help="a result file")
        command.add_argument("--ceilings", metavar="[RESULT:]ROOFS", action="append", default=[], help=CEILINGS_HELP)
        for option in NAMES:
            command.add_argument(f"--{option}", metavar="REGEX", help=f"only the cases whose {option} matches")
        return command

    command = add("html", "write a self-contained page, and each figure as SVG, PDF and PNG", HTML_EXAMPLE)
    command.add_argument("--out", metavar="DIR", required=True, type=Path, help="the folder to write; made if missing")
    command.add_argument("--all-threads", action="store_true", help="draw the roofline at every count of a long sweep")
    command.add_argument("--figure-width", metavar="LENGTH", help="draw for print, in grey too; such as 3.3in or 85mm")
    command.set_defaults(action=html)

    command = add("table", "print every case, or a summary of them", TABLE_EXAMPLE)
    formats = ("markdown", "csv", "latex")
    command.add_argument("--format", choices=formats, default="markdown", help="default: %(default)s")
    shown = ("cases", "findings", "machines", "portability", "times")
    command.add_argument("--show", choices=shown, default="cases", help="which table; default: %(default)s")
    command.set_defaults(action=table)

    add_commands(add_command)
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """argparse ignores an error in printing the help or the version, so they are printed here."""
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            return make_parser().parse_args(argv)
    finally:
        if printed.getvalue():
            print_output(printed.getvalue())


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return perform(parse(argv))
    except InputError as error:
        print(f"sparsemark-report: {printable(str(error))}", file=sys.stderr)
        return 2


def perform(arguments: argparse.Namespace) -> int:
    try:
        print_output(arguments.action(arguments))
    except CheckFailed as failure:
        print_output(str(failure))
        return 1
    return 0
