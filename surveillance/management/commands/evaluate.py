from argparse import ArgumentParser
from datetime import date
from typing import Any

from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand
from surveillance.management.caveats import caveats
from surveillance.models import Region
from surveillance.nowcast.evaluation import evaluate
from surveillance.queries.evidence import rates_to_judge_by, signals_of
from surveillance.queries.overview import leading_series

HEADER = ["region", "source", "test", "from", "to", "mae", "mae_sd", "correlation"]


class Command(SiteCommand):
    help = (
        "Writes the 2010 paper's three tests as CSV: the last 3 weeks, the first 3, and 10 contiguous folds."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", required=True, metavar="CODE")

    def handle(self, *, region: str, **_: Any) -> None:
        self.progress("Fitting for each test")
        area = Region.objects.named(region)
        rates = rates_to_judge_by(leading_series(area)).official
        signals = signals_of(area)
        for line in caveats(area, signals, classes=False):
            self.say(line)
        rows = []
        for signal in signals:
            try:
                outcomes = evaluate(signal, rates)
            except Refusal as refusal:
                self.say(str(refusal))
                continue
            for test in outcomes:
                period = map(date.fromordinal, (test.first_day, test.last_day))
                figures = (
                    n if n is None else float(f"{n:.4g}") for n in (test.mae, test.mae_sd, test.correlation)
                )
                rows.append([area.code, signal.name, test.test, *period, *figures])
        if not rows:
            raise Refusal(f"{area} has no source that can be tested.")
        self.write_csv(HEADER, rows)
