"""The tables of levels and of what lies ahead."""

import datetime as dt
from collections import defaultdict
from typing import Literal, TypeVar

from django.db.models import QuerySet
from ninja import Schema

from surveillance.api.schemas import Day, Level, ModelQuery, PeriodQuery, SeriesQuery, about
from surveillance.api.tables import Rows, in_order_of
from surveillance.models import Estimate, LevelChange, Series, Summary, Threshold
from surveillance.models.results import Figures
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.nowcast.rates import Rates
from surveillance.nowcast.seasons import ELEVATED, level
from surveillance.queries.outlook import forecast_on, track_records, weeks_ahead
from surveillance.queries.public import Retracted
from surveillance.queries.record import public_level_changes
from surveillance.queries.situation_builder import latest_estimates
from surveillance.situation import words
from surveillance.situation.facts import WeekAhead

Kind = Literal["published", "backfilled"]
Row = TypeVar("Row", Threshold, LevelChange)


class ForecastQuery(ModelQuery):
    as_of: Day = about("The forecast of this day: from the record or, where that has none, backfilled.", None)

    def latest_estimate(self, series: Series) -> Estimate | None:
        return self.look_up(series, self._latest_estimates)

    def _latest_estimates(self, series: list[Series]) -> dict[int, Estimate]:
        return latest_estimates([one.pk for one in series], self.model_kind)


class ForecastRow(Schema):
    date: dt.date = about("Of the estimate that it was made with.")
    week_end: dt.date = about("From the week after the last report, without a hole.")
    horizon: int = about("Weeks after the one that holds date. Up to 0, the week has begun.")
    forecast: float = about("The median.")
    lower95: float
    upper95: float
    lower50: float
    upper50: float
    proven: bool = about("False where forecasts this far ahead have not beaten repeating the last report.")
    kind: Kind


class QuantileRow(Schema):
    date: dt.date = about("Of the estimate that it was made with.")
    week_end: dt.date
    horizon: int
    quantile: float = about("The 23 that the forecast hubs ask for.")
    value: float
    kind: Kind


class ThresholdRow(Schema):
    season: int = about("The year in which it starts.")
    epidemic: float = about("Up to this, the level is baseline.")
    medium: float | None = about("Null, like the next two, where only the epidemic threshold was entered.")
    high: float | None
    very_high: float | None
    origin: Literal["official", "computed"] = about("Entered, or from the Moving Epidemic Method.")


class LevelRow(Schema):
    week_end: dt.date
    value: float
    level: Level
    official: bool = about("False for the last row, where that is the latest estimate.")


class ChangeRow(Schema):
    announced: dt.date = about("start and end apply to this.")
    week_end: dt.date
    previous: Level | None
    level: Level
    cause: str = about("illness where that has moved. Otherwise what revised the level.")
    withdrawn: bool
    summary: str


class OutlookRow(Schema):
    week_end: dt.date = about("Of the last report.")
    onset: dt.date | None = about("The end of the week in which the season began.")
    above_seasons: int | None = about("That week was above the same week in this many earlier seasons,")
    of_seasons: int | None = about("out of this many.")
    peak_passed: float | None = about("A chance. This and the rest are null until they have a good record.")
    peak_week_lower80: dt.date | None
    peak_week: dt.date | None
    peak_week_upper80: dt.date | None
    peak_height_lower80: float | None
    peak_height: float | None
    peak_height_upper80: float | None
    reach_epidemic: float | None = about("The chance of passing this threshold in the season.")
    reach_medium: float | None
    reach_high: float | None
    reach_very_high: float | None
    summary: str = about("The page’s words.")


def _forecast(series: Series, query: ForecastQuery) -> tuple[Figures, tuple[WeekAhead, ...], str] | None:
    figures: Figures | None
    if query.as_of is None or query.as_of >= series.region.today():
        situation = query.situation(series)
        if situation is None or (figures := query.latest_estimate(series)) is None:
            return None
        weeks = situation.ahead
    else:
        if (figures := forecast_on(series, query.unit(series), query.model, query.as_of)) is None:
            return None
        record = track_records([series.pk], query.model)[series.pk]
        weeks = weeks_ahead(series, figures, record, Retracted(), after=None)
    is_backfilled = isinstance(figures, Estimate) and figures.kind != Estimate.Kind.PUBLISHED
    return figures, weeks, "backfilled" if is_backfilled else "published"


def forecasts(series: Series, query: ForecastQuery) -> Rows:
    """The weeks after the last report, as far as forecasts have beaten repeating that report."""
    if found := _forecast(series, query):
        figures, weeks, kind = found
        for week in weeks:
            bounds = week.lower95, week.upper95, week.lower50, week.upper50
            yield figures.day, week.week_end, week.horizon, week.median, *bounds, week.proven, kind


def quantiles(series: Series, query: ForecastQuery) -> Rows:
    """The same forecasts, as whole distributions."""
    if found := _forecast(series, query):
        figures, weeks, kind = found
        shown = {week.week_end for week in weeks}
        for week in figures.forecasts:
            if week.week_end in shown:
                for quantile, value in zip(QUANTILE_LEVELS.tolist(), week.quantiles, strict=True):
                    yield figures.day, week.week_end, week.horizon, quantile, value, kind


def _by_series(rows: QuerySet[Row], series: list[Series]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for row in rows.filter(series__in=[one.pk for one in series]):
        found[row.series_id].append(row)
    return found


def _thresholds(series: list[Series]) -> dict[int, list[Threshold]]:
    return _by_series(Threshold.objects.defer("seasons_used", "made_at").order_by("season"), series)


def _level_changes(series: list[Series]) -> dict[int, list[LevelChange]]:
    return _by_series(public_level_changes().order_by("pk"), series)


def _official_rates(series: list[Series]) -> dict[int, Rates]:
    summaries = Summary.objects.filter(pk__in=[one.pk for one in series]).only("packed_rates")
    return {summary.pk: summary.editions.known() for summary in summaries}


def thresholds(series: Series, query: SeriesQuery) -> Rows:
    """The rates above which each level begins, season by season."""
    for row in query.look_up(series, _thresholds) or []:
        origin = "official" if row.official else "computed"
        yield row.season, row.epidemic, row.medium, row.high, row.very_high, origin


def levels(series: Series, query: PeriodQuery) -> Rows:
    """The level of each official week by the thresholds of its season, and that of the latest estimate."""
    if (official := query.look_up(series, _official_rates)) is None:
        return
    first, last = query.span
    rates = official.between(first, last)
    seasons = series.region.seasons
    for row in query.look_up(series, _thresholds) or []:
        limits = row.limits
        weeks = rates[
            (rates.ends >= seasons.ends(row.season)[0]) & (rates.ends < seasons.ends(row.season + 1)[0])
        ]
        for end, value in zip(weeks.ends.tolist(), weeks.values.tolist(), strict=True):
            yield dt.date.fromordinal(end), value, level(value, limits), True
    situation = query.situation(series)
    if situation and situation.level and not situation.now.official and first <= situation.now.day <= last:
        yield situation.now.day, situation.now.value, situation.level, False


def changes(series: Series, query: PeriodQuery) -> Rows:
    """Each change of level as it was announced, which is what the feed tells of."""
    first, last = query.span
    for change in query.look_up(series, _level_changes) or []:
        announced = change.made_at.date()
        if first <= announced <= last:
            previous = change.previous or None
            is_withdrawn = change.withdrawn_at is not None
            yield announced, change.week_end, previous, change.level, change.cause, is_withdrawn, str(change)


def outlook(series: Series, query: SeriesQuery) -> Rows:
    """How the season is likely to go. Out of season there is no row."""
    situation = query.situation(series)
    if situation is None or (season := situation.outlook) is None:
        return
    row: dict[str, object] = {
        "week_end": season.week_end,
        "onset": season.onset,
        "peak_passed": season.peak_passed,
        "reach_epidemic": season.reach.get(ELEVATED, season.reach.get("low")),
        "reach_medium": season.reach.get("medium"),
        "reach_high": season.reach.get("high"),
        "reach_very_high": season.reach.get("very high"),
        "summary": " ".join(words.outlook(situation)),
    }
    if season.rank:
        row["above_seasons"], row["of_seasons"] = season.rank
    if season.peak_week:
        row["peak_week_lower80"], row["peak_week"], row["peak_week_upper80"] = season.peak_week
    if season.peak_height:
        row["peak_height_lower80"], row["peak_height"], row["peak_height_upper80"] = season.peak_height
    yield in_order_of(OutlookRow, row)
