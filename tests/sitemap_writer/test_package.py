import subprocess
import sys

import pytest

import sitemap_writer
from sitemap_writer.engines import ENGINES
from tests.support.shared import ROOT
from tests.support.sitemaps import layout


def test_every_exported_name_loads_and_no_other():
    for name in sitemap_writer.__all__:
        assert getattr(sitemap_writer, name).__name__ == name
        assert name in dir(sitemap_writer)
    assert not hasattr(sitemap_writer, "Workspace")


def test_writing_xml_loads_no_other_package(tmp_path):
    script = (
        "import sys; from sitemap_writer import *\n"
        "write([Entry('https://example.com/')], sys.argv[1], Layout(base_url='https://a.test/'))\n"
        "print({'jinja2', 'ada_url', 'crawler'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=ROOT).split() == [
        b"set()"
    ]


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_an_engines_limits_make_a_layout(engine):
    made = layout(formats=(*engine.formats,), max_urls=engine.max_urls, max_bytes=engine.max_bytes)
    assert "xml" in made.formats
