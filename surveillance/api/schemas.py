"""What the API takes and gives. The descriptions are its documentation."""

import datetime as dt
import re
from typing import Annotated, Any, Literal

from ninja import Schema
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator
from pydantic.json_schema import SkipJsonSchema


def _iso_only(value: Any) -> Any:
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", str(value)):
        raise ValueError("write a date like 2024-01-31")
    return value


Day = Annotated[dt.date, BeforeValidator(_iso_only)] | SkipJsonSchema[None]
Model = Literal["default", "history", "paper"]
Unit = Annotated[
    Literal["percent", "per_100k"] | None,
    Field(description="Percent of consultations, or per 100,000 people."),
]
Bound = Annotated[float | None, Field(description="Null until the model has a record of errors.")]


def about(description: str, default: Any = ...) -> Any:
    return Field(default, description=description)


class AnyModelQuery(Schema):
    model: Model | SkipJsonSchema[None] = about("Only this model’s. Without it, all.", None)


class PeriodQuery(Schema):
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


class ModelQuery(Schema):
    model: Model = about(
        "default is the best, history uses official rates alone, and paper is the 2010 method.", "default"
    )


class EstimateQuery(ModelQuery, PeriodQuery):
    as_of: Day = about(
        "Only the estimates that had been published, and not retracted, by the end of this day.", None
    )


class RateQuery(PeriodQuery):
    as_of: Day = about("The editions that were in use on this day, before later revisions.", None)


class RegionRow(Schema):
    code: str
    name: str
    unit: Unit
    date: dt.date | None = about("Of its latest estimate. Null if it has none.")
    estimate: float | None
    lower95: Bound
    upper95: Bound
    level: Literal["baseline", "low", "medium", "high", "very high"] | None = about("Of the last whole week.")
    direction: Literal["rising", "falling", "no clear change"] | None = about(
        "Null until such calls have a good record."
    )
    stale: bool | None = about("The estimate is over 14 days old.")


class EstimateRow(Schema):
    date: dt.date = about("The last of the 7 days that the estimate is for.")
    estimate: float
    lower50: Bound
    upper50: Bound
    lower95: Bound
    upper95: Bound
    kind: Literal["published", "backfilled", "fitted"] = about(
        "Published before the official rate, backfilled later from revised earlier weeks, or fitted."
    )


class ForecastRow(Schema):
    date: dt.date = about("Of the estimate that it was made with.")
    week_end: dt.date
    horizon: int = about("Weeks ahead. Only those that have beaten repeating the last report are given.")
    forecast: float = about("The median.")
    lower95: float
    upper95: float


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
    estimates: Literal["all", "published", "backfilled"]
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


class FieldError(Schema):
    field: str
    message: str


class Errors(Schema):
    errors: list[FieldError]
