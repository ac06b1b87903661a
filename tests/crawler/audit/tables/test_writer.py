from crawler.audit.tables import queries, writer
from crawler.audit.tables.links import source_ids
from crawler.store.database import open_store


def test_sources_add_up_over_batches(tmp_path):
    with open_store(tmp_path / "state.db", write=True) as store:
        inlinks, groups = writer.Inlinks(store), writer.Groups(store)
        for source in (1, 256, 65_536):  # packed, these hold zero bytes
            inlinks.add(source, [7, 7], {7}, set())
            groups.add(source, [("image", "x")])
            inlinks.flush()
            groups.flush()
        assert source_ids(store, 7) == [1, 256, 65_536]
        assert [list(ids) for _, ids in queries.groups(store, "image")] == [[1, 256, 65_536]]
        assert store.value("SELECT inlinks || ' ' || unique_inlinks FROM audit_inlinks") == "6 3"
