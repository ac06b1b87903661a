"""One site crawled night after night, in process."""

import json
import time

import crawler
from crawler.cli.main import main


class NightlyJob:
    """Call it for the next night's crawl. `command` runs another command on the same state."""

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self.state, self.day = folder, folder / "state.db", 0
        self._capsys, real = capsys, time.time
        monkeypatch.setattr(time, "time", lambda: real() + self.day * 86_400)

    def __call__(self, site, days=1, **settings):
        self.day += days
        settings = {"out": self.folder / "out", "state": self.state, "retries": 0} | settings
        return crawler.crawl(getattr(site, "url", site), **settings)

    def command(self, *arguments, code=0):
        self._capsys.readouterr()
        assert main([*map(str, arguments), "--state", str(self.state)]) == code
        printed = self._capsys.readouterr()
        return printed.err if code else printed.out

    def json(self, *arguments):
        return json.loads(self.command(*arguments, "--json"))
