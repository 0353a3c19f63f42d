"""Downloads from UKHSA's data dashboard, whose weekly metrics are those of its workbooks."""

from typing import NamedTuple

from surveillance.ages import band_spelt, not_age_bands
from surveillance.indicators import ALL_AGES, Unit
from surveillance.readers.reports.entries import Context, Entry, NotRead, Reading, not_read
from surveillance.readers.reports.ukhsa_titles import DATAMART, SARI_WATCH
from surveillance.readers.reports.week_columns import When
from surveillance.readers.table import Sheet, simplify


class Metric(NamedTuple):
    topic: str
    indicator: str
    unit: Unit
    scheme: str


# The dashboard has COVID-19 only by the day, and from other schemes.
METRICS = {
    "influenza_healthcare_hospitalAdmissionRateByWeek": Metric(
        "Influenza", "flu-admissions", Unit.PER_100K, SARI_WATCH
    ),
    "influenza_testing_positivityByWeek": Metric("Influenza", "flu-positivity", Unit.PERCENT, DATAMART),
    "RSV_healthcare_admissionRateByWeek": Metric("RSV", "rsv-admissions", Unit.PER_100K, SARI_WATCH),
    "RSV_testing_positivityByWeek": Metric("RSV", "rsv-positivity", Unit.PERCENT, DATAMART),
}


def read(sheet: Sheet, context: Context) -> Reading | None:
    whole = sheet.table("metric", "metricvalue", "geography", "date")
    if whole is None:
        return None
    metrics = {simplify(name): metric for name, metric in METRICS.items()}
    other_metrics = {name for name in whole.texts("metric") if simplify(name) not in metrics}
    table = whole.where("metric", *metrics).where("sex", "all", "").where("stratum", "default", "")
    if other_metrics and not table.rows:
        raise NotRead(
            f"This is a UKHSA dashboard download of {min(other_metrics)[:80]!r}. "
            f"Use one of {', '.join(METRICS)}."
        )
    places = set(table.texts("geography"))
    other_places = {place for place in places if not context.catalogue.matches(place, "uk")}
    if other_places == places:  # Then the checks say how to add a region.
        other_places = set()
    other_ages = not_age_bands(table.texts("age"))
    entries = []
    for line, rate, name, place, age, start in zip(
        table.lines,
        table.numbers("metricvalue"),
        table.texts("metric"),
        table.texts("geography"),
        table.texts("age"),
        table.dates("date"),
        strict=True,
    ):
        if rate is not None and place not in other_places and age not in other_ages:
            metric = metrics[simplify(name)]
            entries.append(
                Entry(
                    line=line,
                    rate=rate,
                    region=place,
                    unit=metric.unit,
                    when=When(day=start),
                    scheme=metric.scheme,
                    indicator=metric.indicator,
                    age=band_spelt(age or ALL_AGES),
                )
            )
    notes = (
        not_read("metrics", other_metrics) + not_read("places", other_places) + not_read("ages", other_ages)
    )
    return Reading("UKHSA dashboard", sheet.name, "metric_value", entries, country="uk", notes=notes)
