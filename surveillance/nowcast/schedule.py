"""Which estimates to make, and what each of them may know."""

from collections.abc import Iterable, Sequence

import numpy as np

from surveillance.arrays import Ints
from surveillance.nowcast.evidence import Question
from surveillance.nowcast.needs import NEEDED_WEEKS
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.nowcast.signals import Signal
from surveillance.weeks import PUBLICATION_DELAY

# An estimate that is first made later than this is history, not news.
MAX_LIVE_AGE = 14
# Without a signal, estimates go on to yesterday only while the last report is this recent.
MAX_UNAIDED_AGE = 8 * 7
# Scores are over the five years up to the latest estimate.
SCORED_DAYS = 260 * 7


def days_to_estimate(signals: Sequence[Signal], rates: Rates, today: int) -> Ints:
    """Each complete day that has a signal. Where there is none, history fills in week by week."""
    last_report = int(rates.ends[-1])
    signalled = np.unique(np.concatenate([np.empty(0, np.int64), *(signal.days for signal in signals)]))
    signalled = signalled[signalled < today]
    if len(signalled) and _is_stray(signalled, rates):
        signalled = signalled[:0]
    first, last = (
        (signalled[0], signalled[-1]) if len(signalled) else (last_report - SCORED_DAYS, last_report + 7)
    )
    # A source that is merely late gets its time, because a published estimate is never changed.
    unaided = today - last_report <= MAX_UNAIDED_AGE and (not len(signalled) or today - last > MAX_LIVE_AGE)
    last = today - 1 if unaided else min(last, today - 1)
    week_ends = np.arange(first + (last_report - first) % 7, last + 1, 7)
    recent = np.arange(max(last_report + 1, today - MAX_LIVE_AGE), today) if unaided else week_ends
    return np.unique(np.r_[signalled, week_ends, recent])


def _is_stray(days: Ints, rates: Rates) -> bool:
    """A few posts from another time must not cost a region the estimates that its rates alone would give."""
    beside_rates = days[(days >= rates.ends[0]) & (days <= rates.ends[-1])]
    since_report = days[days >= rates.ends[-1] - MAX_LIVE_AGE][:1] - rates.ends[-1]
    return len(np.unique(beside_rates // 7)) < NEEDED_WEEKS and not (since_report <= MAX_UNAIDED_AGE).any()


def daily_questions(days: Sequence[int], rates: Rates, today: int) -> list[Question]:
    """Recent days after the last report use every rate. The others use those that would have been out."""
    last_report, questions = int(rates.ends[-1]), []
    for day in days:
        live = day > last_report and today - day <= MAX_LIVE_AGE
        out_by_then = day - PUBLICATION_DELAY - (day - PUBLICATION_DELAY - last_report) % 7
        scored_week = (day - last_report) % 7 == 0 and days[-1] - day <= SCORED_DAYS
        cutoff = Cutoff(last_report if live else out_by_then)
        questions.append(Question(day, cutoff, live, detailed=True, forecast=scored_week or day == days[-1]))
    return questions


def weekly_questions(ends: Iterable[int], lag: int | None) -> list[Question]:
    """Each week from rates at least `lag` weeks older or, with None, from those published by its end."""
    return [Question(end, Cutoff(end - 7, end) if lag is None else Cutoff(end - 7 * lag)) for end in ends]
