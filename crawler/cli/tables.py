"""Choosing a table's format, and printing one."""

import io
import sys
from pathlib import Path

from crawler.cli.terminal import plain
from crawler.errors import UsageError
from crawler.export.saving import write_table
from crawler.export.table import Table
from crawler.export.text_formats import write_csv, write_json_lines

_FORMATS = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".ndjson": "jsonl"}


def format_for(given: str | None, path: Path | None) -> str:
    if path is None:
        if given == "xlsx" and sys.stdout.isatty():
            raise UsageError("A workbook cannot be shown in a terminal. Name a file with -o.")
        return given or "csv"
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file with -o, such as {path / 'table.csv'}.")
    by_ending = _FORMATS.get(path.suffix.lower())
    if given and by_ending and given != by_ending:
        raise UsageError(f"--format {given} does not fit the name {path.name}. Change either.")
    if chosen := given or by_ending:
        return chosen
    raise UsageError(
        f"The name {path.name} does not tell the format. End it in .csv, .xlsx or .jsonl, or pass"
        " --format."
    )


def print_table(table: Table, file_format: str) -> int:
    if not sys.stdout.isatty():
        return write_table(table, file_format, sys.stdout.buffer)
    return (write_csv if file_format == "csv" else write_json_lines)(table, _show)


def _show(lines: bytes) -> None:
    for line in io.StringIO(lines.decode("utf-8-sig")):
        print(plain(line.rstrip("\r\n")))
