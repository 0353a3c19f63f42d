from argparse import ArgumentParser
from collections.abc import Iterator
from datetime import date
from typing import Any

import numpy as np

from surveillance.errors import Refusal
from surveillance.management.base import SiteCommand, add_indicator_option, iso_date, positive
from surveillance.models import Region, Series
from surveillance.nowcast.catalogue import DEFAULT, MODELS, model_named
from surveillance.nowcast.schedule import weekly_questions
from surveillance.queries.evidence import evidence_to_judge
from surveillance.weeks import week_start_of

BOUNDS = ["lower50", "upper50", "lower95", "upper95"]
HEADER = ["region", "week_start", "official", "estimate", *BOUNDS]


class Command(SiteCommand):
    help = "Walks forward in time, and writes each week's estimate beside its official rate as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", action="append", dest="codes", required=True, metavar="CODE")
        parser.add_argument("--model", choices=list(MODELS), default=DEFAULT.name)
        add_indicator_option(parser, modelled=True)
        known = parser.add_mutually_exclusive_group()
        known.add_argument("--lag", type=positive, default=1, help="use rates at least this many weeks older")
        known.add_argument("--as-published", action="store_true", help="use rates as they stood at the time")
        parser.add_argument("--from", type=iso_date, default=date.min, dest="first", metavar="DATE")
        parser.add_argument("--to", type=iso_date, default=date.max, dest="last", metavar="DATE")

    def handle(
        self,
        *,
        codes: list[str],
        indicator: str,
        model: str,
        lag: int,
        as_published: bool,
        first: date,
        last: date,
        **_: Any,
    ) -> None:
        self.progress("Backtesting")
        if first > last:
            raise Refusal("--from is after --to.")
        regions = dict.fromkeys(Region.objects.named(code) for code in codes)
        rows: list[list[object]] = []
        for region in regions:
            series = Series.objects.of(region, indicator)
            rows += self.rows(series, model, lag=None if as_published else lag, first=first, last=last)
        self.write_csv(HEADER, rows)

    def rows(
        self, series: Series, model: str, lag: int | None, first: date, last: date
    ) -> Iterator[list[object]]:
        region = series.region
        kind = model_named(model)
        evidence = evidence_to_judge(series, with_signals=kind.uses_signals)
        if lag is None and np.isnan(evidence.editions.published).all():
            raise Refusal(f"The rates of {region} carry no publication dates. Use --lag instead.")
        rates = evidence.editions.known()
        rates_by_end = dict(zip(rates.ends.tolist(), rates.values.tolist(), strict=True))
        ends = [end for end in rates_by_end if first <= week_start_of(end) <= last]
        errors = []
        for answer in kind.make(evidence).answers(weekly_questions(ends, lag)):
            official = rates_by_end[answer.day]
            errors.append(abs(answer.value - official))
            bounds = [getattr(answer.bounds, name, None) for name in BOUNDS]
            yield [region.code, week_start_of(answer.day), official, answer.value, *bounds]
        if errors:
            self.say(f"{region.code}: MAE {np.mean(errors):.4g} over {len(errors)} weeks.")
        else:
            self.say(
                f"{region.code}: no week can be estimated. "
                "Each needs 12 earlier weeks of rates, and for paper, signals."
            )
