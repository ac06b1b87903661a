import pytest

from sitemap_writer.atomic import replacing


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    with pytest.raises(KeyboardInterrupt), replacing(link, public=True) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (real.read_bytes(), {*tmp_path.iterdir()}) == (b"old", {real, link})
    with replacing(link, public=True) as file:
        file.write(b"new")
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)
    assert link.is_symlink()
