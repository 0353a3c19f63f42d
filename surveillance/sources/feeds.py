"""The feeds of official rates. Code asks one for a trait, and never tests its name."""

from collections.abc import Iterator
from dataclasses import dataclass
from pkgutil import resolve_name

from surveillance.sources.downloads import Download, Request


@dataclass(frozen=True, kw_only=True)
class FeedKind:
    name: str
    title: str
    service: str  # Its settings are SERVICE_URL and, if it takes a key, SERVICE_TOKEN.
    area: str  # The word by which quickstart switches it on.
    client: str  # Imported when it is first used, so that commands start without the HTTP libraries.

    def downloads(self, request: Request) -> Iterator[Download]:
        files: Iterator[Download] = resolve_name(self.client)(request)
        return files


# Within an area, the first brings the series that its regions lead with.
FEEDS = {
    feed.name: feed
    for feed in (
        FeedKind(
            name="delphi",
            title="CDC ILINet, from Delphi",
            service="DELPHI",
            area="us",
            client="surveillance.sources.delphi:ilinet",
        ),
        FeedKind(
            name="delphi-hospitals",
            title="CDC admissions and emergency visits, from Delphi",
            service="DELPHI",
            area="us",
            client="surveillance.sources.delphi:hospitals",
        ),
        FeedKind(
            name="delphi-positivity",
            title="CDC positivity, from Delphi",
            service="DELPHI",
            area="us",
            client="surveillance.sources.delphi:laboratories",
        ),
        FeedKind(
            name="erviss",
            title="ECDC ERVISS",
            service="ERVISS",
            area="europe",
            client="surveillance.sources.erviss:rates",
        ),
        FeedKind(
            name="erviss-positivity",
            title="ECDC ERVISS positivity",
            service="ERVISS",
            area="europe",
            client="surveillance.sources.erviss:positivity",
        ),
        FeedKind(
            name="ukhsa",
            title="UKHSA admissions and positivity",
            service="UKHSA",
            area="england",
            client="surveillance.sources.ukhsa:downloads",
        ),
    )
}
