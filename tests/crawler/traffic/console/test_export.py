import re
import zipfile
from datetime import date

import pytest
import xlsxwriter

from crawler.errors import UsageError
from crawler.traffic.console.export import read_export

A, B = "https://example.com/a", "https://example.com/b"
HEADER = "Top pages,Clicks,Impressions,CTR,Position"
BOTH = [(1234, 56000, 3.5), (0, 7, 12.0)]
TABLE = f"URL,Last crawled\n{A},2026-03-01\n{B},1970-01-01\n"
CHART = "Date,Affected pages\n2026-03-02,2\n2026-03-03,2\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="export"):
        path = tmp_path / name
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, text in content.items():
                    archive.writestr(member, text)
        elif isinstance(content, list):
            with xlsxwriter.Workbook(path, {"default_date_format": "d.m.yyyy"}) as book:
                for rows in content:
                    sheet = book.add_worksheet()
                    for number, row in enumerate(rows):
                        sheet.write_row(number, 0, row)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_export(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}\n{A},1234,56000,2.2%,3.5\n{B},0,7,0%,12",
        f'\ufeff{HEADER}\r\n{A},"1,234","56,000",2.20%,3.50\r\n\r\n{B},0,7,0.00%,12.00\r\n',
        f"Seiten;Klicks;Impressionen;CTR;Position\n{A};1.234;56.000;2,2 %;3,5\n{B};0;7;0 %;12",
        f"Stránky;Kliknutí;Zobrazení;CTR;Poz.\n{A};1\xa0234;56 000;0,022;3,5\n{B};0;7;0;12".encode(
            "cp1250"
        ),
        f"Страницы\tКлики\tПоказы\tCTR\tПозиция\n{A}\t1234\t56000\t2,2\t3,5\n{B}\t0\t7\t0\t12".encode(
            "utf-16"
        ),
        f"Trang,Lượt nhấp,Lượt hiển thị,CTR,Vị trí\n{A},1234,56000,2.2%,3.5\n{B},0,7,0%,12",
        f"March\n\n{HEADER},Note\n"
        f"{A},1234.000,56000.00,2.2%,3.5,fix\n{B},0.000,7.00,0%,12,\nSum,1234",
        f"Position,CTR,Impressions,Clicks,Pages\n3.5,2.2%,56000,1234,{A}\n12,0%,7,0,{B}",
        f"1,{A},1234,56000,2.2%,3.5E+00\n2,{B},0,7,0%,12",
        f"Top pages,Clicks,Impressions,Position\n{A},1234,56000,3.5\n{B},0,7,12",
        {
            "Dotazy.csv": f"Dotazy,Prokliky,Zobrazení,CTR,Pozice\n"
            f"{A},9,9,100%,1\nčaj,1,2,50%,1\nx,1,2,50%,1",
            "Filtry.csv": f"Filtr,Hodnota\nStránka,{A}",
            "Stránky.csv": f"Stránky,Prokliky,Zobrazení,CTR,Pozice\n"
            f'{A},1234,56000,"2,2 %",3.5\n{B},0,7,0%,12',
        },
        [
            [["クエリ", "クリック数"], ["茶", 5]],
            [
                ["上位のページ", "クリック数", "表示回数", "CTR", "掲載順位"],
                [A, 1234, 56000, 0.022, 3.5],
                [B, 0, 7, 0, 12],
            ],
        ],
    ],
    ids=range(12),
)
def test_any_language_and_spreadsheet_gives_the_same_figures(read, content):
    export = read(content)
    assert (export.urls, export.figures) == ([A, B], BOTH)


def compared(*metrics, periods=("Last 28 days", "Previous 28 days")):
    return ",".join(f"{period} {metric}" for metric in metrics for period in periods)


@pytest.mark.parametrize(
    ("headings", "cells", "figures"),
    [
        ("Impressions", "70", (None, 70, None)),
        ("Zobrazení", "45000", (None, 45000, None)),
        ("Clicks", "5", (5, None, None)),
        ("Impressions,Position", "70,3.5", (None, 70, 3.5)),
        ("Clicks,Impressions", "5,70", (5, 70, None)),
        ("Clicks,Impressions,CTR", "5,70,7.14%", (5, 70, None)),
        ("Clicks,Impressions,CTR,Position", "5,70,7.14%,1.234", (5, 70, 1.234)),
        ("Clicks,Impressions,CTR,Position", "5,70,,", (5, 70, None)),
        (compared("Impressions"), "70,90", (None, 70, None)),
        (compared("Clicks", "Impressions"), "5,6,70,90", (5, 70, None)),
        (compared(*HEADER.split(",")[1:]), "5,6,70,90,7%,7%,3.5,9", (5, 70, 3.5)),
        (compared(*HEADER.split(",")[1:]), "0,6,0,90,0%,7%,0,9", (0, 0, None)),
        (
            compared("Клики", "Показы", periods=("28 дней", "Ранее", "Разница")),
            "5,6,-1,70,90,-20",
            (5, 70, None),
        ),
    ],
)
def test_figures_that_are_left_out_are_unknown_and_the_first_period_counts(
    read, headings, cells, figures
):
    name = "example.com-Performance-on-Search-2026-03-05.csv"
    assert read(f"Pages,{headings}\n{A},{cells}", name).figures == [figures]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        *(
            (f"5;70;7%;{day}", f"line 3: '{day}' under 'Position' is a position that a spreadsheet")
            for day in ("03.V", "3.5.2026", "03. Mai", "03.май", "XII.45", "03.05", "46145")
        ),
        ("1,23;70;7%;2", "'1,23' under 'Clicks' is not a whole number"),
        ("5;1,23E+06;7%;2", "'1,23E+06' under 'Impressions' is not a whole number"),
        ("5;70;7%;####", "'####' under 'Position' is not a position"),
    ],
)
def test_a_spoilt_number_is_refused_by_its_line(read, cells, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        read(f"{HEADER.replace(',', ';')}\n{A};1;2;50%;1\n{B};{cells}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([[HEADER.split(","), [A, 5, 70, 0.07, date(2026, 5, 3)]]], "turned into a date"),
        (f"{HEADER}\n{A},5,70,7%,03.V", "turned into a date"),
        (f"Pages,Clicks,Impressions\n{A},1.000,5.000", "three decimals or be in thousands"),
        (f"Target page,Incoming links,Linking sites\n{A},50,3", "does not have the columns"),
        (f"Pages,Clicks,Impressions,Position,Sales\n{A},5,70,3.5,9", "does not have the columns"),
        (f"URL,Item name,Last crawled\n{A},Tea,2026-03-01", "not the columns"),
        ("Top queries,Clicks\ntea,5", "has no table of pages"),
        ({"Chart.csv": CHART}, "open one reason"),
        ("<html>", "neither an access log"),
        (b"PK\x03\x04 cut short", "damaged"),
        ({"Pages.csv": "\n" * 300_000}, "over 200,000 rows"),
        ({"Pages.csv": "," * 30_000}, "a line of over"),
    ],
    ids=range(12),
)
def test_other_files_are_refused_with_the_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content)


def test_a_zip_bomb_is_refused_by_its_stated_size(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "bomb.zip", "w") as archive:
        archive.writestr("Pages.csv", "x")
        archive.getinfo("Pages.csv").file_size = 2**30
    with pytest.raises(UsageError, match="holds over 512 MB"):
        read_export(path)


@pytest.mark.parametrize(
    ("name", "metadata", "status"),
    [
        ("a.zip", "Property,Value\nSitemap,All known pages\nIssue,Soft 404", "Soft 404"),
        ("a.zip", "Vlastnost;Hodnota\nSoubor;Všechny\nProblém;Nenalezeno, 404", "Nenalezeno, 404"),
        ("a.zip", f"Свойство,Значение\nФайл Sitemap,{A}\nПроблема,Не найдено", "Не найдено"),
        ("a.zip", "Property,Value\nSitemap,All known pages", "Indexed"),
        ("a.pl-Coverage-Valid.zip", "Właściwość,Wartość\nMapa witryny,Wszystkie", "Indexed"),
        ("a.zip", "Właściwość,Wartość\nMapa witryny,Wszystkie", None),
        ("a.com-Coverage-Drilldown.zip", "Property,Value\nSitemap,All known pages", None),
        ("a.zip", "", None),
    ],
)
def test_the_status_is_the_last_row_of_the_metadata(read, name, metadata, status):
    export = read({"1.csv": CHART, "2.csv": TABLE, "3.csv": metadata}, name)
    assert (export.urls, export.figures) == ([A, B], None)
    assert (export.status, export.day) == (status, "2026-03-03")


@pytest.mark.parametrize(
    "day", ["2026-03-01", "1. 3. 2026", "3/1/26", "Mar 1, 2026", "46082", "N/A"]
)
def test_a_lone_table_has_no_status_and_its_dates_are_no_figures(read, day):
    export = read(f'URL,Last crawled\n{A},"{day}"', "Table.csv")
    assert (export.urls, export.figures, export.status, export.day) == ([A], None, None, None)


def test_the_name_gives_the_day_and_tells_other_reports(read):
    sheets = {"Table.csv": TABLE, "Chart.csv": CHART}
    assert read(sheets, "a.com-Coverage-Drilldown-2026-03-07 (1).zip").day == "2026-03-07"
    with pytest.raises(UsageError, match="not the columns"):
        read(sheets, "a.com-Breadcrumbs-Drilldown-2026-03-07.zip")
