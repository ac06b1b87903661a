from crawler.audit.facts.wording import read_wording
from crawler.audit.similar import near_duplicates
from tests.support.audited import prose


def test_near_duplicates_are_found_among_pages_of_one_template():
    template = prose("template", 200)
    texts = [f"{template} {prose(n, 200)}" for n in range(300)]
    copies = [text.replace(text.split()[300], "changed") for text in texts[:50]]
    sketches = enumerate(read_wording(text)[2] for text in texts + copies)
    groups = near_duplicates(sketches, 0.9)
    assert {leader: [page for page, _ in others] for leader, others in groups.items()} == {
        n: [300 + n] for n in range(50)
    }
