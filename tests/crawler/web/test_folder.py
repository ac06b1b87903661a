import pytest

from crawler.errors import UsageError
from crawler.web.folder import check_report_folder, new_report


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, *names):
    with new_report(folder, "stamp") as files:
        for name in names:
            files.write(name, [name])


def test_writing_again_removes_only_our_own_stale_files(tmp_path):
    write(tmp_path, "details-0", "details-1")
    data = tmp_path / "sitecomb-files" / "data"
    theirs = [tmp_path / "notes.txt", data / "details-7.js"]
    for path in theirs:
        path.write_text("theirs")
    write(tmp_path, "details-0")
    assert {path.name for path in data.iterdir()} == {"details-0.js", "details-7.js"}
    assert [path.read_text() for path in theirs] == ["theirs", "theirs"]


def test_an_interrupted_run_leaves_the_earlier_report(tmp_path):
    write(tmp_path, "summary")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), new_report(tmp_path, "later") as files:
        files.write("summary", [])
        raise KeyboardInterrupt
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("existing", "folder", "message"),
    [
        ("index.html", ".", "is not a sitecomb report"),
        ("report", "report", "is not a folder"),
        ("report", "report/below", "is not a folder"),
        ("sitecomb-files", ".", "is not a folder"),
    ],
)
def test_what_is_not_ours_is_refused_and_kept(tmp_path, existing, folder, message):
    (tmp_path / existing).write_text("theirs")
    with pytest.raises(UsageError, match=message):
        write(tmp_path / folder, "summary")
    assert contents(tmp_path) == {tmp_path / existing: b"theirs"}


def test_checking_creates_nothing(tmp_path):
    check_report_folder(tmp_path / "new" / "report")
    assert list(tmp_path.iterdir()) == []


def test_the_command_refuses_a_web_root(shop, sitecomb):
    (sitecomb.folder / "index.html").write_text("<title>Our home page</title>")
    result = sitecomb("report", ".", "--state", shop.state, code=2)
    assert "index.html is not a sitecomb report" in result.err
