"""Why a series' number is not what it was a week ago."""

from datetime import timedelta
from typing import NamedTuple

from surveillance.figures import day_and_month, figure
from surveillance.models import Series
from surveillance.nowcast.catalogue import HISTORY
from surveillance.queries.public import public_estimates
from surveillance.queries.record import statement_on
from surveillance.queries.situations import situation_of
from surveillance.situation.changes import reasons
from surveillance.situation.facts import Situation, in_unit

WEEK = timedelta(7)


class Explanation(NamedTuple):
    opening: str
    reasons: list[str]


def explain(series: Series, now: Situation) -> Explanation | None:
    """Against what the site said then or, without a record, against the reports that were out."""
    if now.is_stale:
        return None
    week_ago = now.today - WEEK
    statement = statement_on(week_ago, series)
    said = statement.situation if statement and not statement.withdrawn_at else None
    then = said or situation_of(series, on=week_ago)
    if then is None or then.unit != now.unit:
        return None
    if said:
        opening = (
            f"A week ago this page gave {figure(then.now.value)}, for the 7 days to "
            f"{day_and_month(then.now.day)}. It now gives {figure(now.now.value)}. Since then:"
        )
    else:
        opening = "This site has no record of a week ago. By the dates of the reports, since then:"
    return Explanation(opening, reasons(then, now, _unaided(series, now) if now.aided else None))


def _unaided(series: Series, now: Situation) -> float | None:
    """What the estimate would be from official rates alone."""
    same_day = public_estimates().filter(series=series, model=HISTORY.name, day=now.estimate.day)
    value = same_day.values_list("value", flat=True).first()
    return None if value is None else in_unit(value, now.unit)
