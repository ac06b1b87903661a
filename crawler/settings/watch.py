"""Settings for hearing of trouble."""

from dataclasses import dataclass

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.urls.identity import join


def _ping_address(raw: object) -> str:
    expected = "an http or https URL"
    text = kinds.text("URL", r"(?i)https?://[^\s/]\S*", expected).convert(raw)
    if not (url := join(text, text)):
        raise ValueError(f"expected {expected}")
    return url.partition("#")[0]


@dataclass(frozen=True)
class Watch:
    """Hearing of trouble"""

    notify: tuple[str, ...] = setting(
        (),
        kinds.many(kinds.text("URL", r"(?s)\w+://.*", "a URL such as mailtos://… or slack://…")),
        "Send alerts, holds and failures to this Apprise URL: mail, Slack, Telegram, a webhook.",
        '["mailtos://me:${MAIL_PASSWORD}@example.com"]',
        secret=True,
    )
    heartbeat: str | None = setting(
        None,
        kinds.ValueKind("URL", _ping_address),
        "Request URL/start as a run begins, and URL or URL/fail as it ends.",
        '"https://hc-ping.com/${PING_KEY}"',
        secret=True,
    )
    overdue_days: float = setting(
        1.5,
        kinds.number(0, 3650, "DAYS"),
        "`sitecomb status` marks the site as overdue after so long without a run.",
    )

    @property
    def is_on(self) -> bool:
        return bool(self.notify or self.heartbeat)
