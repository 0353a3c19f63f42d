"""Which estimates to make, and what each of them may know."""

from collections.abc import Iterable

from surveillance.nowcast.evidence import Question
from surveillance.nowcast.rates import Cutoff, Rates
from surveillance.weeks import PUBLICATION_DELAY

# An estimate that is first made later than this is history, not news.
MAX_LIVE_AGE = 14


def daily_questions(days: Iterable[int], rates: Rates, today: int) -> list[Question]:
    """Recent days after the last report use every rate. The others use those that would have been out."""
    last_report = int(rates.ends[-1])
    questions = []
    for day in days:
        if day > last_report and today - day <= MAX_LIVE_AGE:
            questions.append(Question(day, Cutoff(last_report), live=True))
        else:
            latest = day - PUBLICATION_DELAY
            questions.append(Question(day, Cutoff(latest - (latest - last_report) % 7)))
    return questions


def weekly_questions(ends: Iterable[int], lag: int | None) -> list[Question]:
    """Each week from rates at least `lag` weeks older or, with None, from those published by its end."""
    return [Question(end, Cutoff(end - 7, end) if lag is None else Cutoff(end - 7 * lag)) for end in ends]
