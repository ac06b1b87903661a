"""The groups of settings together. Each part of the program is handed only its own group."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from crawler.settings.audit import Audit
from crawler.settings.cluster import Cluster
from crawler.settings.crawl import Network, Pace, Reading, Scope, Start
from crawler.settings.declare import Setting, settings_of
from crawler.settings.extensions import Extensions
from crawler.settings.nightly import Guard, Notify, Run
from crawler.settings.output import Output
from crawler.settings.render import Render
from crawler.settings.tracking import Tracking
from crawler.settings.watch import Watch


@dataclass(frozen=True)
class Settings:
    start: Start = field(default_factory=Start)
    scope: Scope = field(default_factory=Scope)
    reading: Reading = field(default_factory=Reading)
    network: Network = field(default_factory=Network)
    pace: Pace = field(default_factory=Pace)
    output: Output = field(default_factory=Output)
    extensions: Extensions = field(default_factory=Extensions)
    guard: Guard = field(default_factory=Guard)
    tracking: Tracking = field(default_factory=Tracking)
    notify: Notify = field(default_factory=Notify)
    watch: Watch = field(default_factory=Watch)
    audit: Audit = field(default_factory=Audit)
    render: Render = field(default_factory=Render)
    cluster: Cluster = field(default_factory=Cluster)
    run: Run = field(default_factory=Run)

    def __post_init__(self) -> None:
        if "mrss" in self.output.format:  # a feed of videos and nothing else
            object.__setattr__(self, "extensions", replace(self.extensions, videos=True))

    def crawl_shapers(self) -> tuple[object, ...]:
        """The groups in which any change makes a half-finished crawl useless."""
        return self.start, self.scope, self.reading, self.extensions, self.render


GROUPS: dict[str, Any] = {member.name: member.default_factory for member in fields(Settings)}
BY_KEY: dict[str, Setting] = {
    declared.key: declared for group in GROUPS.values() for declared in settings_of(group)
}
