"""Checks that includes point one way, that only a suite's own files name it, and that JSON stays in harness/format/.

Run it from the root of the checkout. A suite is a subfolder of suites/, or a module or package of the report's suites/.
No other file may include it, import it or hold its name as a string, except that:
- kernels/, matrices/ and the files in MAY_NAME_SUITES are not checked;
- "ceilings" may be a JSON key or the name of an option;
- a name that is also a folder of operations/, such as "cg", is a fault only where it is used as a suite's.
"""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each folder may include itself and those of a higher number.
LAYERS = {"cli": 0, "suites": 1, "peers": 2, "operations": 3, "harness": 4, "kernels": 5, "matrices": 5}
REPORT = "plots/sparsemark_report"
MAY_NAME_SUITES = ("suites/CMakeLists.txt", f"{REPORT}/suites/__init__.py", f"{REPORT}/migration.py")
CPP = (".cpp", ".hpp", ".cu")

INCLUDE = re.compile(r'^[ \t]*#\s*include\s*[<"]([^">]+)', re.M)
# Comments and long strings, and then the literals inside which neither can begin.
CPP_PROSE = re.compile(r"""(//.*|(?s:/\*.*?\*/|\bR"(\w*)\(.*?\)\2"))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
SCRIPT_PROSE = re.compile(r"""(#.*|(?s:("{3}|'{3}).*?\2))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")

# What stands before or after a literal, which is written as @, when it is used in each way.
SUITE = r"""(?i:suites?(_?name)?)(\.name|->name|\(\)|["'][)\]])*"""
OTHERS = r"""\s*([\w"'-]+,\s*)*"""
COMPARED = r"\s*([=!]=|\b(not )?in\b)\s*"
AS_SUITE = re.compile(
    rf"""{SUITE}({COMPARED}|\s*=\s*|["'][,:]\s*)([(\[{{]{OTHERS})?@|(\bruns|\bonly|{SUITE})\({OTHERS}@"""
    rf"""|@{COMPARED}[\w.>("'\[-]*{SUITE}(?![\w.])"""
)
AS_KEY = re.compile(rf"""[\w)\]]\[@\]|\w\({OTHERS}@|\{{@,|[{{,]\s*@:|@ (not )?in\b""")


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def layer_faults(path: Path, code: str) -> Iterator[tuple[int, str]]:
    folder = path.parts[0]
    for match in INCLUDE.finditer(code):
        first = match[1].split("/")[0]
        upward = first in (*LAYERS, "tests", "examples", "..") and LAYERS.get(first, -1) <= LAYERS[folder]
        if (upward and first != folder) or (folder == "matrices" and first.startswith("Kokkos")):
            yield line_of(match), f"{folder}/ may not include {match[1]}"
    if not path.is_relative_to("harness/format"):
        for match in re.finditer(r"\b(nlohmann|Json)\b", code):
            yield line_of(match), "JSON belongs in harness/format/"


def imports(path: Path, text: str) -> Iterator[tuple[int, str]]:
    """The line and the full name of all that a module takes with `from`."""
    for node in ast.walk(ast.parse(text, path)):
        if isinstance(node, ast.ImportFrom):
            package = [*path.parts[: -node.level], *filter(None, [node.module])]
            yield from ((node.lineno, ".".join([*package, alias.name])) for alias in node.names)


def suite_faults(path: Path, text: str, code: str, others: set[str], shared: set[str]) -> Iterator[tuple[int, str]]:
    """`others` are the suites that this file may not name. Those in `shared` are the names of operations too."""
    used = [*enumerate(code.split("\n"), 1), *(imports(path, text) if path.suffix == ".py" else ())]
    used += [(line_of(match), str(path.parent / match[1])) for match in INCLUDE.finditer(code) if "/" in match[1]]
    for line, words in used:
        for name in others.intersection(re.findall(r"\bsuites[./](\w+)\b(?!\()", words)):
            yield line, f"only the {name} suite may use its own files"
    for match in re.finditer(r"""(["'])([\w-]+)\1""", code):
        if (name := match[2]) in others:
            use = code[max(match.start() - 200, 0) : match.start()] + "@" + code[match.end() : match.end() + 200]
            if AS_SUITE.search(use) or not (name in shared or (name == "ceilings" and AS_KEY.search(use))):
                yield line_of(match), f"only the {name} suite may hold its name"


def faults(root: Path) -> Iterator[str]:
    homes = [*root.glob("suites/*"), *root.glob(f"{REPORT}/suites/[a-z]*")]
    homes = [home.relative_to(root) for home in homes if home.is_dir() or home.suffix == ".py"]
    operations = {folder.name for folder in root.glob("operations/*") if folder.is_dir()}
    for file in sorted(file for folder in (*LAYERS, REPORT) for file in (root / folder).rglob("*")):
        if file.suffix not in (*CPP, ".py", ".html", ".txt", ".cmake", ".in"):
            continue
        path, text = file.relative_to(root), file.read_text()
        prose = CPP_PROSE if path.suffix in CPP else SCRIPT_PROSE
        code = prose.sub(lambda match: "\n" * match[1].count("\n") if match[1] else match[0], text)
        found = set(layer_faults(path, code) if path.suffix in CPP else ())
        if path.parts[0] not in ("kernels", "matrices") and str(path) not in MAY_NAME_SUITES:
            others = {home.stem for home in homes} - {home.stem for home in homes if path.is_relative_to(home)}
            found.update(suite_faults(path, text, code, others, operations))
        yield from (f"{path}:{line}: {fault}" for line, fault in sorted(found))


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd())) or 0)
