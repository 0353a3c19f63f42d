"""What the API takes and gives. The descriptions are its documentation."""

import datetime as dt
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from ninja import Schema
from pydantic import BeforeValidator, Field, PrivateAttr, ValidationInfo, field_validator
from pydantic.json_schema import SkipJsonSchema

from surveillance.indicators import ALL_AGES, DEFAULT_INDICATOR, INDICATORS
from surveillance.indicators import Unit as StoredUnit
from surveillance.models import Region, Series, Summary
from surveillance.nowcast.catalogue import DEFAULT, MODELS, ModelKind, model_named
from surveillance.queries.record import public_entries
from surveillance.queries.situations import load_situations
from surveillance.situation.facts import Situation


def _iso_only(value: Any) -> Any:
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", str(value)):
        raise ValueError("write a date like 2024-01-31")
    return value


Day = Annotated[dt.date, BeforeValidator(_iso_only)] | SkipJsonSchema[None]
if TYPE_CHECKING:
    Model = str
    IndicatorCode = str
    UnitCode = str
else:  # The choices come from the registries.
    Model = Literal[*MODELS]
    IndicatorCode = Literal[*INDICATORS]
    UnitCode = Literal[*(unit.value for unit in StoredUnit)]
Unit = Annotated[
    UnitCode | None,
    Field(description="Percent of consultations, visits or tests; per 100,000 people; or a count."),
]
Value = TypeVar("Value")
# Gives a value for each of several series, by its id.
Reader = Callable[[list[Series]], dict[int, Value]]
Level = Literal["baseline", "elevated", "low", "medium", "high", "very high"]
Bound = Annotated[float | None, Field(description="Null until the model has a record of errors.")]


def about(description: str, default: Any = ...) -> Any:
    return Field(default, description=description)


def _units_of_results(series: list[Series]) -> dict[int, str]:
    return dict(Summary.objects.filter(pk__in=[one.pk for one in series]).values_list("pk", "unit"))


class SeriesQuery(Schema):
    indicator: IndicatorCode = about("What is measured. ili is flu-like illness.", DEFAULT_INDICATOR.code)

    _together: list[Series] = PrivateAttr(default_factory=list)
    _found: dict[Reader[Any], dict[int, Any]] = PrivateAttr(default_factory=dict)

    def ask_together(self, series: list[Series]) -> None:
        """For an address of all regions: what is read for the first of these is read for them all."""
        self._together = series

    def look_up(self, series: Series, read: Reader[Value]) -> Value | None:
        """What `read` gives for it."""
        if not self._together:
            return read([series]).get(series.pk)
        if read not in self._found:
            self._found[read] = read(self._together)
        return self._found[read].get(series.pk)

    @property
    def model_kind(self) -> ModelKind:
        return DEFAULT

    def situation(self, series: Series) -> Situation | None:
        return self.look_up(series, self._situations)

    def _situations(self, series: list[Series]) -> dict[int, Situation]:
        return load_situations(series, self.model_kind)

    @property
    def age_band(self) -> str:
        return ALL_AGES

    def series(self, region: Region) -> Series:
        return Series.objects.of(region, self.indicator, self.age_band)

    def unit(self, series: Series) -> str:
        unit = self.look_up(series, _units_of_results)
        return series.unit if unit is None else unit


class AnyModelQuery(SeriesQuery):
    model: Model | SkipJsonSchema[None] = about("Only this model’s. Without it, all.", None)


class PeriodQuery(SeriesQuery):
    start: Day = about("The first date to give.", None)
    end: Day = about("The last date to give. It must not be before start.", None)

    @field_validator("end")
    @classmethod
    def after_start(cls, end: dt.date | None, info: ValidationInfo) -> dt.date | None:
        if end and end < (info.data.get("start") or end):
            raise ValueError("must not be before start")
        return end

    @property
    def span(self) -> tuple[dt.date, dt.date]:
        return self.start or dt.date.min, self.end or dt.date.max


class ModelQuery(SeriesQuery):
    model: Model = about(
        "default is the best, history uses official rates alone, and paper is the 2010 method.", "default"
    )

    @property
    def model_kind(self) -> ModelKind:
        return model_named(self.model)


class EstimateQuery(ModelQuery, PeriodQuery):
    as_of: Day = about(
        "The last version of each estimate that had been published, and still stood, at the end of this day.",
        None,
    )

    def unit(self, series: Series) -> str:
        said = self.as_of and public_entries(series, self.model, self.as_of).exclude(unit="").last()
        return said.unit if said else super().unit(series)


class RateQuery(PeriodQuery):
    as_of: Day = about("The editions that were in use on this day, before later revisions.", None)
    # In an address, a + that is not escaped arrives as a space.
    age: str = Field(
        ALL_AGES,
        pattern=r"^(all|[0-9]{1,3}(-[0-9]{1,3}|[+ ]))$",
        description="all, or a band such as 0-4 or 65+.",
    )

    @property
    def age_band(self) -> str:
        return self.age.replace(" ", "+")

    def unit(self, series: Series) -> str:
        return series.unit or super().unit(series)


class RegionRow(Schema):
    code: str
    name: str
    unit: Unit
    date: dt.date | None = about("The last of the 7 days that its latest figure is for. Null if it has none.")
    estimate: float | None = about("The number that the pages lead with. See official.")
    lower95: Bound
    upper95: Bound
    level: Level | None = about("Of that number.")
    direction: Literal["rising", "falling", "no clear change"] | None = about(
        "From week_before. Null where it cannot be called."
    )
    stale: bool | None = about("The number is over 14 days old.")
    official: bool | None = about("The official rate is out for those days, so the number is that rate.")
    per_100k: float | None = about("Where the number is a count.")
    week_before: float | None
    last_report: float | None
    last_report_week_end: dt.date | None
    report_is_late: bool | None
    summary: str | None = about("The pages’ own sentence.")


class EstimateRow(Schema):
    date: dt.date = about("The last of the 7 days that the estimate is for.")
    estimate: float
    lower50: Bound
    upper50: Bound
    lower95: Bound
    upper95: Bound
    kind: Literal["published", "backfilled", "fitted"] = about(
        "Published ahead of the official rate, backfilled from what was known on its day, or fitted."
    )


class RateRow(Schema):
    week_start: dt.date
    week_end: dt.date = about("start and end apply to this.")
    rate: float


class TrendRow(Schema):
    week_end: dt.date
    trend: Literal["infection", "awareness", "infection by self", "infection by others"]
    value: float | None = about(
        "From a count rounded to the nearest five. Null if it is under five, or missing."
    )
    measure: Literal["% of posts", "posts a day"]
    correlation: float | None = about("Of the whole trend with the official rate.")


class MarkerRow(Schema):
    model: Model
    source: str
    marker: str = about("A stem, a phrase of stems, or a column of a count table.")
    weight: float = about(
        "For default, the change in log rate per standard deviation. For paper, its coefficient."
    )
    frequency: float | None = about("For paper, the share of bootstrap samples that chose it.")


class ScoreRow(Schema):
    model: Model
    estimates: Literal["all", "published"] = about(
        "All weeks, by today’s model and data, or what was published."
    )
    weeks: int = about(
        "Official weeks that the model had not seen, within five years of its latest estimate."
    )
    mae: float = about("The mean absolute error.")
    last_report_mae: float | None = about("That of repeating the last report.")
    history_mae: float | None = about("That of the history model.")
    correlation: float | None
    coverage50: float | None = about("The share of weeks in which the 50% bounds held the official rate.")
    coverage95: float | None
    interval_score: float | None = about("The weighted interval score. Lower is better.")
    first_week: dt.date | None = about("The end of the first week that is scored.")
    last_week: dt.date | None
    epidemic_weeks: int | None = about("Those among them with an official rate above the baseline.")
    epidemic_mae: float | None
    epidemic_coverage95: float | None


class FieldError(Schema):
    field: str
    message: str


class Errors(Schema):
    errors: list[FieldError]
