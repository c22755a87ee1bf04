"""Recognises the files of a report that has no manifest, as release 0.1.0 drew it, by their content."""

import base64
import re
import struct
from collections.abc import Iterator
from pathlib import Path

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
