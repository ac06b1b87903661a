"""Writing a table in a format, to a stream or in place of a file."""

import logging
from pathlib import Path
from typing import BinaryIO

from crawler.errors import SitecombError
from crawler.export.table import EXCEL_ROWS, Table
from crawler.export.text_formats import write_csv, write_json_lines
from sitemap_writer.atomic import replacing

log = logging.getLogger(__name__)


def write_table(table: Table, file_format: str, file: BinaryIO) -> int:
    """Returns how many rows it wrote."""
    if file_format == "xlsx":
        from crawler.export.workbook import write_workbook

        return write_workbook(table, file)
    if file_format == "jsonl":
        return write_json_lines(table, file.write)
    count = write_csv(table, file.write)
    if count >= EXCEL_ROWS:
        log.warning(
            "Excel opens only the first %s rows of a CSV file. For Excel, filter the table or"
            " export it as xlsx.",
            f"{EXCEL_ROWS:,}",
        )
    return count


def save_table(table: Table, file_format: str, path: Path) -> int:
    try:
        is_device = path.exists() and not path.is_file()  # or a pipe; neither is to be replaced
        path.resolve().parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") if is_device else replacing(path, public=False) as file:
            return write_table(table, file_format, file)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SitecombError(
            f"Cannot write {path}: {error.strerror or error}. Check its folder and the free space,"
            " and close the file if it is open in Excel."
        ) from None
