from argparse import ArgumentParser
from typing import Any

from surveillance.management.base import SiteCommand
from surveillance.management.caveats import caveats
from surveillance.models import Region
from surveillance.nowcast.trends import compare, trends
from surveillance.queries.evidence import rates_to_judge_by, signals_of
from surveillance.queries.overview import leading_series


class Command(SiteCommand):
    help = "Writes each trend's correlation with the official rate by season, and its daily stability."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", required=True, metavar="CODE")

    def handle(self, *, region: str, **_: Any) -> None:
        self.progress("Reading the counts")
        area = Region.objects.named(region)
        rates = rates_to_judge_by(leading_series(area)).official
        signals = signals_of(area)
        for line in caveats(area, signals, classes=True):
            self.say(line)
        rows = []
        for signal in signals:
            for trend in trends(signal):
                for season, weeks, *figures in compare(trend, rates, area.seasons):
                    rounded = (None if figure is None else round(figure, 4) for figure in figures)
                    rows.append([signal.name, trend.name, season or "all", weeks, *rounded])
        self.write_csv(["source", "trend", "season", "weeks", "correlation", "stability"], rows)
