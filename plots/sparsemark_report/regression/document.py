"""Finds Google Benchmark's JSON in what a program printed."""

import json
import re

from ..errors import InputError
from ..fields import Json

OBJECT = re.compile(r'\{\s*"(?:(context|benchmarks)"\s*:)?')
# A value as the C library prints it, which older versions of Google Benchmark pass on: nan, -inf, -nan(ind), 1.#INF.
NOT_FINITE = re.compile(
    r'(?<=[^\\]":)[ \t]*[-+]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.#[\w+]+)(?=\s*[,}])', re.IGNORECASE
)
DECODER = json.JSONDecoder(strict=False)  # The library leaves most control characters in a name unescaped.


def find_document(content: bytes, source: str) -> Json:
    """The one object that has `context` and `benchmarks`. Text before and after it is the program's own."""
    try:
        text = NOT_FINITE.sub(" NaN", content.decode(json.detect_encoding(content), "surrogateescape"))
        documents = documents_in(text)
        if not documents:
            DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: truncated or not JSON: {error}") from error
    if not documents:
        raise InputError(f"{source}: not Google Benchmark JSON, which has `context` and `benchmarks`")
    (_, document), *more = documents
    if more:
        line = text.count("\n", 0, more[0][0]) + 1
        raise InputError(f"{source}:{line}: a second set of results starts here; give each run a file of its own")
    return document


def documents_in(text: str) -> list[tuple[int, Json]]:
    """Each with the place where it starts."""
    documents, place = [], 0
    while start := OBJECT.search(text, place):
        try:
            value, place = DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            if start[1]:
                hint = "; --benchmark_out keeps a program's own text out" if "\n" in text[error.pos :].strip() else ""
                raise ValueError(f"{error}{hint}") from error
            place = start.end()
            continue
        if isinstance(value.get("context"), dict) and isinstance(value.get("benchmarks"), list):
            documents.append((start.start(), value))
    return documents
