import msgspec

from crawler.audit.facts.model import Details
from crawler.audit.tables import queries, writer
from crawler.store.database import open_store


def test_pages_are_grouped_by_each_value_of_a_detail(tmp_path):
    details = {
        10: Details(insecure=("b", "a", "b")),
        9: Details(insecure=("b",)),
        8: Details(extracted={"insecure": "a"}),
        7: Details(),
    }
    blank = writer.PageRow(*[0] * len(writer.PageRow._fields))
    with open_store(tmp_path / "state.db", write=True) as store:
        rows = writer.RowWriter(store, "pages")
        for page_id, each in details.items():
            rows.add(blank._replace(id=page_id, details=msgspec.json.encode(each).decode()))
        rows.flush()
        assert list(queries.by_detail(store, "insecure")) == [("a", [10]), ("b", [9, 10])]
