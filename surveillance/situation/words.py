"""A situation in sentences, for pages, pictures, feeds and mail alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from surveillance.figures import chance, day, day_and_month, figure, rate
from surveillance.indicators import Unit
from surveillance.nowcast.seasons import severity
from surveillance.situation.facts import Direction, Reading, SeasonOutlook, Situation

# Surgeries close and people put off visits, so these days distort both the rate and its reporting.
HOLIDAYS = {(12, 25): "Christmas", (1, 1): "New Year"}


@dataclass(frozen=True)
class Headline:
    """In parts, so that a page can stress the state and the number."""

    opening: str
    state: str
    joint: str
    number: str
    closing: str

    def __str__(self) -> str:
        return f"{self.opening}{self.state}{self.joint}{self.number}{self.closing}"


def trend(situation: Situation) -> str:
    """The same few words stand in every sentence and table."""
    if situation.direction is None:
        return ""
    if situation.direction is Direction.UNCLEAR:
        return "not clearly changing"
    return situation.direction.value if situation.now.official else f"probably {situation.direction}"


def level_phrase(level: str) -> str:
    return "at its baseline" if level == "baseline" else level


def headline(situation: Situation) -> Headline:
    now = situation.now
    state = " and ".join(filter(None, (level_phrase(situation.level), trend(situation))))
    if now.official:
        joint = ": officially " if state else "officially "
    else:
        joint = ": an estimated " if state else "estimated at "
    asides = []
    if now.upper95 is not None:
        asides.append(f"likely {figure(now.lower95)} to {figure(now.upper95)}")
    if situation.per_100k is not None:
        asides.append(f"{figure(situation.per_100k)} per 100,000 people")
    aside = f" ({'; '.join(asides)})" if asides else ""
    period = "week" if now.official else "7 days"
    return Headline(
        opening=f"{situation.measure.title} {'was' if situation.is_stale else 'is'} ",
        state=state,
        joint=joint,
        number=rate(now.value, situation.unit_label),
        closing=f"{aside} in the {period} to {day(now.day)}{_origin(situation)}.",
    )


def _origin(situation: Situation) -> str:
    days = situation.days_since_report
    source = f" ({situation.scheme})" if situation.scheme else ""
    if not situation.reports:
        return ""
    if days <= 0:
        return source
    # Being far ahead of the last report is a weakness, not a merit.
    relation = "after" if situation.report_is_late else "ahead of"
    return f", {_counted(days, 'day')} {relation} the last official report{source}"


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def background(situation: Situation) -> list[str]:
    """The numbers that the headline's words follow from."""
    now = situation.now
    before = situation.before
    report = situation.last_report
    sentences = []
    if before:
        sentences.append(f"A week earlier it was {_standing(before, situation)} {figure(before.value)}.")
    if situation.chance_of_rise is not None:
        sentences.append(f"The chance that it rose over the week is {chance(situation.chance_of_rise)}.")
    elif situation.proven_chance is None and not now.official:
        sentences.append("No trend is given, as the model has yet to prove that it can call one here.")
    if now.official and situation.estimate.day == now.day:
        sentences.append(f"Without that report, the estimate was {figure(situation.estimate.value)}.")
    if report and report not in (now, before):
        noun = "count" if situation.unit == Unit.COUNT else "rate"
        sentences.append(
            f"The last official {noun} is {figure(report.value)}, for the week to {day(report.day)}."
        )
    return sentences


def _standing(reading: Reading, situation: Situation) -> str:
    if reading in situation.reports:
        return "officially"
    # An official reading that is no report lies between two.
    return "about" if reading.official else "an estimated"


def lateness(situation: Situation) -> str:
    if not (situation.report_is_late and situation.last_report):
        return ""
    rests_on = "web signals" if situation.aided else "the usual course of a season"
    return (
        f"Official data is late: the last report is for the week to {day(situation.last_report.day)}. "
        f"Since then the estimate has rested on {rests_on}, so treat it with caution."
    )


def doubt(situation: Situation) -> str:
    if not (situation.report_is_doubted and situation.last_report):
        return ""
    report = situation.last_report
    return (
        f"The last official report, {figure(report.value)} for the week to {day(report.day)}, is far above "
        "those before it and may be a mistake. No trend or outlook is given meanwhile."
    )


def caution(situation: Situation) -> str:
    """The warnings that must go wherever the headline goes."""
    return f"{lateness(situation)} {doubt(situation)}".strip()


def statement(situation: Situation) -> str:
    """The headline and its warnings, as plain text."""
    return f"{headline(situation)} {caution(situation)}".strip()


def holidays_in(last_day: date) -> list[str]:
    days = (last_day - timedelta(back) for back in range(7))
    return [HOLIDAYS[one.month, one.day] for one in days if (one.month, one.day) in HOLIDAYS]


def holiday(situations: Iterable[Situation]) -> str:
    """Of the two weeks that are compared, and the last report."""
    readings = (reading for one in situations for reading in (one.last_report, one.before, one.now))
    last_days = sorted({reading.day for reading in readings if reading})
    names = dict.fromkeys(name for last_day in last_days for name in holidays_in(last_day))
    if not names:
        return ""
    return (
        f"Holiday weeks: these figures include {' and '.join(names)}, when care and reporting are "
        "disrupted, so changes can mislead."
    )


def outlook(situation: Situation | None) -> list[str]:
    if not situation or (season := situation.outlook) is None:
        return []
    sentences = [
        _onset(season, has_levels=bool(situation.limits)),
        _rank(season),
        *_peak(season, situation.unit_label),
        _reach(season),
    ]
    return [sentence for sentence in sentences if sentence]


def _onset(season: SeasonOutlook, *, has_levels: bool) -> str:
    if season.onset:
        return f"The season began in the week to {day_and_month(season.onset)}."
    if has_levels:
        return f"By the official rates to {day_and_month(season.week_end)}, the season has not begun."
    return ""


def _rank(season: SeasonOutlook) -> str:
    if not season.rank:
        return ""
    higher, seasons = season.rank
    return (
        f"The week to {day_and_month(season.week_end)} was above the same week in {higher or 'none'} of "
        f"{_counted(seasons, 'earlier season')}."
    )


def _peak(season: SeasonOutlook, unit_label: str) -> Iterator[str]:
    if season.peak_passed is not None:
        yield f"The chance that the peak has passed is {chance(season.peak_passed)}."
    if season.peak_week:
        first, likeliest, last = map(day_and_month, season.peak_week)
        yield f"The likely peak is the week to {likeliest}{_between(first, last)}."
    if season.peak_height:
        lower, height, upper = season.peak_height
        yield f"Its likely height is {rate(height, unit_label)}{_between(figure(lower), figure(upper))}."


def _between(lower: str, upper: str) -> str:
    return f" (80% sure to be from {lower} to {upper})" if lower != upper else ""


def _reach(season: SeasonOutlook) -> str:
    # Of levels that are certain, as a report has reached them, there is nothing to foresee.
    still_open = [level for level, share in season.reach.items() if share < 1]
    # PostgreSQL does not keep the order of a JSON object's keys.
    chances = [f"{level}, {chance(season.reach[level])}" for level in sorted(still_open, key=severity)]
    return f"The chance of reaching each level: {'; '.join(chances)}." if chances else ""
