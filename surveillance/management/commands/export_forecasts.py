from argparse import ArgumentParser
from datetime import date
from typing import Any

from surveillance.management.base import SiteCommand, iso_date
from surveillance.models import Region, Summary
from surveillance.models.results import ModelName
from surveillance.nowcast.evidence import QUANTILE_LEVELS

HEADER = [
    "reference_date",
    "target",
    "horizon",
    "target_end_date",
    "location",
    "output_type",
    "output_type_id",
    "value",
]
TARGETS = {"percent": "ili perc", "per_100k": "ILI incidence"}


class Command(SiteCommand):
    help = "Writes the latest forecasts for 1 to 4 weeks ahead as hubverse quantiles."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--region", action="append", dest="codes", metavar="CODE")
        parser.add_argument(
            "--model", choices=[ModelName.DEFAULT.value, ModelName.HISTORY.value], default="default"
        )
        parser.add_argument(
            "--as-of", type=iso_date, default=date.max, metavar="DATE", help="the latest by then"
        )

    def handle(self, *, codes: list[str] | None, model: str, as_of: date, **_: Any) -> None:
        summaries = Summary.objects.filter(lacks="").select_related("region").order_by("region__code")
        if codes:
            summaries = summaries.filter(region__in=[Region.objects.named(code) for code in codes])
        rows = []
        for summary in summaries:
            origins = summary.region.estimates.public().filter(
                model=model, day__lte=as_of, forecasts__horizon=0
            )
            if origin := origins.order_by("-day").first():
                this_week, *ahead = origin.forecasts.all()
                rows += [
                    [
                        this_week.week_end,
                        TARGETS[summary.unit],
                        week.horizon,
                        week.week_end,
                        summary.region.code,
                        "quantile",
                        level,
                        value,
                    ]
                    for week in ahead
                    for level, value in zip(QUANTILE_LEVELS.tolist(), week.quantiles, strict=True)
                ]
        self.write_csv(HEADER, rows)
