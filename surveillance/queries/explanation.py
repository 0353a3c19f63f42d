"""Why a series' number is not what it was a week ago."""

from datetime import timedelta
from typing import NamedTuple

from surveillance.figures import day_and_month, figure
from surveillance.models import Series
from surveillance.nowcast.catalogue import HISTORY
from surveillance.queries.public import public_estimates
from surveillance.queries.record import statements_on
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
    said = statements_on(now.today - WEEK).filter(series=series, withdrawn_at=None).first()
    then = said.situation if said else situation_of(series, on=now.today - WEEK)
    if then is None or then.unit != now.unit:
        return None
    if said:
        opening = (
            f"A week ago this page gave {figure(then.now.value)}, for the 7 days to "
            f"{day_and_month(then.now.day)}. It now gives {figure(now.now.value)}. Since then:"
        )
    else:
        opening = "This site has no record of a week ago. By the dates of the reports, since then:"
    unaided = public_estimates().filter(series=series, model=HISTORY.name, day=now.estimate.day)
    value = unaided.values_list("value", flat=True).first() if now.aided else None
    return Explanation(opening, reasons(then, now, None if value is None else in_unit(value, now.unit)))
