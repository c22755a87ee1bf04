"""A table as LaTeX that needs no package, and compiles with any engine."""

import re
import unicodedata

from .tables import Table
from .text import printable

SPELLINGS = {
    **{char: f"\\{char}" for char in "{}$&#_%"},
    **{char: f"{{{char}}}" for char in "[]*"},  # At the start of a row, they would belong to the \\ before it.
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "µ": r"$\mu$",
    "×": r"$\times$",
    "…": r"\dots{}",
    **{char: f"\\{name}{{}}" for char, name in zip("ßøØæÆłŁ", ("ss", "o", "O", "ae", "AE", "l", "L"), strict=True)},
}
ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def latex_char(char: str) -> str:
    """One that LaTeX's standard fonts lack is spelled out by its number."""
    if char in SPELLINGS or char.isascii():
        return SPELLINGS.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in ACCENTS:
        return f"\\{ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return latex_text(ascii(char)[1:-1])


def latex_text(text: str) -> str:
    spelled = "".join(map(latex_char, printable(unicodedata.normalize("NFC", text))))
    return re.sub(r"([-'])(?=\1)", r"\1\\kern0pt", spelled)  # Two in a row would join into a dash or a quotation mark.


def as_latex(table: Table) -> str:
    headings, *rows = (
        " & ".join(latex_text(str(cell)) for cell in row) + r" \\" for row in (table.headings, *table.rows)
    )
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    return "\n".join(
        (rf"\begin{{tabular}}{{{columns}}}", r"\hline", headings, r"\hline", *rows, r"\hline", r"\end{tabular}")
    )
