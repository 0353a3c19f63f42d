"""Rates that are possible, but look like a mistake."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from heapq import nsmallest
from itertools import islice, pairwise
from statistics import fmean, median

from surveillance.indicators import ALL_AGES, INDICATORS
from surveillance.readers.reports.entries import SeriesKey

# Real rates can treble in a week, and seasons differ about as much. Units differ by 10 times or more.
SUSPICIOUS = 5
# Without weeks in common, the nearest stored ones stand in, and may be of another time of year.
SUSPICIOUS_ACROSS_SEASONS = 3 * SUSPICIOUS
WEEK = timedelta(7)
WEEKS_IN_A_YEAR = (52, 53)


def times(ratio: float) -> str:
    """To two significant digits, and never as 1e+02."""
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:,g} times"


def doubts(stored: Mapping[date, float], given: Mapping[date, float], series: SeriesKey) -> Iterator[str]:
    # An age band or a week's tests can be a handful of people, so those jump by chance.
    is_steady = series.age == ALL_AGES and INDICATORS[series.indicator].modelled
    if ratio := _other_scale(stored, given):
        yield f"the rates are about {times(ratio)} the stored ones. Check the unit."
    elif is_steady:
        yield from islice(_jumps(stored, given), 1)


def _other_scale(stored: Mapping[date, float], given: Mapping[date, float]) -> float | None:
    """The given rates over the stored ones, if that is suspicious."""
    if not stored:
        return None
    shared = [week for week in given if week in stored]
    new = median(given[week] for week in shared or given)
    old = median(stored[week] for week in shared or _nearest(stored, given))
    limit = SUSPICIOUS if shared else SUSPICIOUS_ACROSS_SEASONS
    return new / old if new > 0 and old > 0 and max(new / old, old / new) > limit else None


def _nearest(stored: Mapping[date, float], given: Mapping[date, float]) -> list[date]:
    """As many stored weeks as are given. A peak is many times the median of all years, and no mistake."""
    first, last = min(given), max(given)
    return nsmallest(len(given), stored, key=lambda week: max(first - week, week - last))


def _jumps(stored: Mapping[date, float], given: Mapping[date, float]) -> Iterator[str]:
    """From a week that is new or revised to one beside it."""
    together = {**stored, **given}
    # Near zero, any change is many times over.
    floor = fmean(together.values()) / 2
    for week, rate in sorted(given.items()):
        if rate == stored.get(week):
            continue
        following = week + WEEK
        # A following week that is new or revised too is compared in its own turn.
        has_its_turn = following in given and given[following] != stored.get(following)
        neighbours = [week - WEEK] if has_its_turn else [week - WEEK, following]
        for other in neighbours:
            beside = together.get(other)
            if beside is not None and max(rate, beside) > SUSPICIOUS * max(min(rate, beside), floor):
                yield f"{rate:g} in the week of {week} jumps from {beside:g} in the week of {other}."


def year_breaks(rows: list[tuple[int, date]]) -> Iterator[str]:
    """Where weeks that are listed in order slip by a year. `rows` has each one's line and first day."""
    steps = [(later - earlier) // WEEK for (_, earlier), (_, later) in pairwise(rows)]
    direction = 1 if steps.count(1) >= steps.count(-1) else -1
    slips = {n for n, step in enumerate(steps) if abs(step - direction) in WEEKS_IN_A_YEAR}
    in_order = steps.count(direction)
    is_sorted_by_week_then_year = len(slips) > max(2, in_order)
    backwards = sum(step * direction < 0 for n, step in enumerate(steps) if n not in slips)
    is_shuffled = backwards > in_order
    if is_sorted_by_week_then_year or is_shuffled:
        return
    for n in sorted(slips):
        if n - 1 not in slips:  # Otherwise this is the way back.
            (line_above, above), (line, week) = rows[n : n + 2]
            yield (
                f"Line {line} is for the week of {week}, but line {line_above} for that of {above}. "
                "Check the year."
            )
