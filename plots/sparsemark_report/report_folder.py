"""A report's folder, which may also hold the user's own files.

A manifest there gives the SHA-256 of each file that the last report wrote. Only a file that still has that name and
content is replaced or removed.
"""

import base64
import hashlib
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError, blaming
from .output import check_output, check_printing, locked, write_files

PAGE = "index.html"
MANIFEST = "sparsemark-report.sha256"
ENTRY = re.compile(rb"^([0-9a-f]{64})  ([\w.-]+)\r?$", re.MULTILINE)  # as sha256sum writes it

Entry = tuple[str, str]  # a file's name and its SHA-256


def entry(name: str, content: bytes) -> Entry:
    return name, hashlib.sha256(content).hexdigest()


class ReportFolder:
    """Collects a report's files, and changes nothing until `publish`. `command` is html or history."""

    def __init__(self, path: Path, command: str, inputs: Sequence[Path]) -> None:
        self.path, self.command, self.inputs = path, command, inputs
        self.heading = f"# The files of sparsemark-report {command}".encode()
        self.contents: dict[str, bytes] = {}
        with blaming(path):
            self.earlier = self.read_manifest() | {entry(*file) for file in unlisted_files(path / PAGE, command)}
        self.check(PAGE)

    def refusal(self, name: str) -> InputError:
        return InputError(
            f"{self.path / name}: cannot write: it is not as an earlier `{self.command}` report left it; "
            "move it away, or give another --out"
        )

    def read_manifest(self) -> set[Entry]:
        manifest = self.path / MANIFEST
        if not manifest.exists():
            return set()
        content = manifest.read_bytes() if manifest.is_file() else b""
        if content.splitlines()[:1] != [self.heading]:
            raise self.refusal(MANIFEST)
        return {(name.decode(), digest.decode()) for digest, name in ENTRY.findall(content)}

    def manifest(self, entries: Iterable[Entry]) -> tuple[Path, bytes]:
        lines = [self.heading, *(f"{digest}  {name}".encode() for name, digest in sorted(entries))]
        return self.path / MANIFEST, b"\n".join(lines) + b"\n"

    def is_earlier(self, name: str) -> bool:
        file = self.path / name
        with blaming(file):
            return file.is_file() and entry(name, file.read_bytes()) in self.earlier

    def check(self, name: str) -> None:
        check_output(self.path / name, self.inputs)
        if (self.path / name).exists() and not self.is_earlier(name):
            raise self.refusal(name)

    def add(self, name: str, content: bytes) -> None:
        self.check(name)
        self.contents[name] = content

    def publish(self) -> None:
        """The manifest lists both reports while the files change, so a process killed here leaves none unlisted."""
        for name in self.contents:  # Drawing takes long enough for the user to have saved a file meanwhile.
            self.check(name)
        entries = {entry(*file) for file in self.contents.items()}
        files = [(self.path / name, content) for name, content in self.contents.items()]
        write_files([self.manifest(self.earlier | entries), *files])
        for name in {name for name, _ in self.earlier} - self.contents.keys():
            if self.is_earlier(name) and not (self.path / name).is_symlink():  # A link is the user's.
                with blaming(self.path / name):
                    (self.path / name).unlink()
        write_files([self.manifest(entries)])


@contextmanager
def report_folder(path: Path, command: str, inputs: Sequence[Path]) -> Iterator[ReportFolder]:
    """Locks the folder, and publishes what the block added if it ends without an error."""
    check_printing(inputs)
    with blaming(path):
        if path.exists() and not path.is_dir():
            raise InputError(f"{path}: cannot write: it is not a folder")
    with locked(path / MANIFEST, path):
        with blaming(path):
            path.mkdir(parents=True, exist_ok=True)  # Until then, missing/../name hides its files.
        check_output(path / MANIFEST, inputs)
        folder = ReportFolder(path, command, inputs)
        yield folder
        folder.publish()


# Recognises the files of a report that has no manifest, as release 0.1.0 drew it, by their content.

File = tuple[str, bytes]  # its name and content

# A page that has a manifest also has a `generator` line before its title, and so matches neither of these.
HTML_PAGE = re.compile(
    rb'\s*<!DOCTYPE html>\s*<html lang="en">\s*<head>\s*<meta charset="utf-8">\s*<meta name="viewport"[^>]*>\s*'
    rb"<title>sparsemark report</title>.*<footer>sparsemark-report [^<]*</footer>\s*<script>.*</script>\s*</body>\s*"
    rb"</html>\s*",
    re.DOTALL,
)
HISTORY_PAGE = re.compile(
    rb'<!doctype html>\s*<html lang="en"><meta charset="utf-8"><title>Performance history</title>\s*'
    rb"<style>[^<]*</style>\s*<h1>Performance history</h1>\s*<p>[^<]*</p>\s*(<table>.*</table>\s*)?"
    rb'(<p><img src="case-\d+\.svg" alt="[^"]*" loading="lazy"></p>\s*)+</html>\s*',
    re.DOTALL,
)
FIGURE = re.compile(rb'<img src="data:image/svg\+xml;base64,([\w+/]*=*)".*?<a href="([\w.-]+)\.svg">', re.DOTALL)
PIXELS_A_POINT = 150 / 72


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def unlisted_files(page: Path, command: str) -> Iterator[File]:
    content = content_of(page)
    if command == "html" and HTML_PAGE.fullmatch(content):
        yield page.name, content
        for image, name in FIGURE.findall(content):
            yield from figure_files(page.parent, name.decode(), base64.b64decode(image))
    if command == "history" and HISTORY_PAGE.fullmatch(content):
        yield page.name, content
        for path in page.parent.iterdir():
            if re.fullmatch(r"case-[0-9]+\.svg", path.name) and is_history_figure(svg := content_of(path)):
                yield path.name, svg


def figure_files(folder: Path, name: str, svg: bytes) -> Iterator[File]:
    """The page holds a copy of the SVG. The others must be Matplotlib's and of its size, and the PDF undated."""
    yield f"{name}.svg", svg
    size = re.search(rb'width="([\d.]+)pt" height="([\d.]+)pt"', svg)

    def has_its_size(*points: float) -> bool:
        return size is not None and all(abs(a - float(b)) < 1 for a, b in zip(points, size.groups(), strict=True))

    pdf = content_of(folder / f"{name}.pdf")
    box = re.search(rb"/MediaBox\s*\[\s*0\s+0\s+([\d.]+)\s+([\d.]+)\s*\]", pdf)
    untouched = b"(Matplotlib pdf backend" in pdf and b"/CreationDate" not in pdf and pdf.count(b"%%EOF") == 1
    if box and untouched and has_its_size(*map(float, box.groups())):
        yield f"{name}.pdf", pdf
    png = content_of(folder / f"{name}.png")
    if b"Software\0Matplotlib" in png[24:64]:
        pixels = struct.unpack(">II", png[16:24])
        if has_its_size(*(count / PIXELS_A_POINT for count in pixels)):
            yield f"{name}.png", png


def is_history_figure(svg: bytes) -> bool:
    marks = (b'width="864pt" height="273.6pt"', b"<dc:title>Matplotlib", b">commit</text>", b">process</text>")
    return all(mark in svg for mark in marks) and b"<dc:date>" not in svg
