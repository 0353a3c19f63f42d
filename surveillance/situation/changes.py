"""What differs between two situations of one series, and why."""

from datetime import date, timedelta
from enum import StrEnum

from surveillance.figures import day_and_month, figure, shown
from surveillance.nowcast.seasons import severity
from surveillance.situation.facts import Reading, Situation

# Beyond this many, the largest revisions speak for the rest.
REVISIONS_LISTED = 3
SETTLING = timedelta(weeks=1)


class Cause(StrEnum):
    """Of a change of level."""

    ILLNESS = "illness"
    OFFICIAL_RATE = "official rate"
    NEW_REPORT = "new report"
    THRESHOLDS = "thresholds"
    NEW_ESTIMATE = "new estimate"


def cause_of_new_level(then: Situation, now: Situation, then_in_hindsight: Reading | None) -> Cause:
    """Illness has moved only if the earlier level still looks right, and the week's change agrees."""
    still_holds = now.level_of(then_in_hindsight) == then.level
    step = severity(now.level) - severity(then.level)
    if still_holds and now.now.day > then.now.day and step * now.change > 0:
        return Cause.ILLNESS
    if now.level_of(then.now) == now.level:
        return Cause.THRESHOLDS
    if now.now.official:
        return Cause.OFFICIAL_RATE
    return Cause.NEW_REPORT if now.reports != then.reports else Cause.NEW_ESTIMATE


def is_unsettled(then: Situation | None, now: Situation, announced: str, risen_on: date) -> bool:
    """Whether a fall from the announced level should wait, so that alerts do not flicker at a threshold.

    It waits until a week after the rise, unless official figures or new thresholds bring it. No rise waits.
    """
    if then is None or severity(now.level) >= severity(announced):
        return False
    has_official_news = (now.reports, now.limits) != (then.reports, then.limits)
    return not has_official_news and now.today - risen_on < SETTLING


def level_news(previous: str, level: str, cause: str) -> str:
    """Follows a region's name and a colon."""
    if not previous:
        return f"the level is {level}"
    moved = "risen" if severity(level) > severity(previous) else "fallen"
    return {
        Cause.ILLNESS: f"the level has {moved} from {previous} to {level}",
        Cause.OFFICIAL_RATE: f"revised to {level} by the official rate, from {previous}",
        Cause.NEW_REPORT: f"revised to {level} after a new official report, from {previous}",
        Cause.THRESHOLDS: f"revised to {level} by new thresholds, from {previous}",
        Cause.NEW_ESTIMATE: f"the level is now estimated as {level}, rather than {previous}",
    }[Cause(cause)]


def reasons(then: Situation, now: Situation, unaided: float | None) -> list[str]:
    """What has moved the number. `unaided` is today's estimate from official rates alone."""
    sentences = [*_new_reports(then, now), *_revisions(then, now)]
    if not sentences and now.reports:
        sentences.append("No official rate has been added or revised.")
    if now.now.official:
        return sentences
    if not now.aided:
        sentences.append("No web signal has a part. The estimate carries on from the official rates.")
    elif unaided is None:
        sentences.append("The estimate follows the web signals.")
    elif shown(unaided) == shown(now.now.value):
        sentences.append("Web signals agree with what the official rates alone suggest.")
    else:
        effect = "lift" if now.now.value > unaided else "lower"
        sentences.append(
            f"Web signals {effect} the estimate: official rates alone suggest {figure(unaided)}, "
            f"rather than {figure(now.now.value)}."
        )
    return sentences


def _new_reports(then: Situation, now: Situation) -> list[str]:
    expected = {week.week_end: week.median for week in then.ahead} | {then.estimate.day: then.estimate.value}
    sentences = []
    for report in now.reports:
        if then.last_report is None or report.day > then.last_report.day:
            news = f"A new report gives {figure(report.value)} for the week to {day_and_month(report.day)}"
            if report.day in expected:
                news += f", where {figure(expected[report.day])} was expected"
            sentences.append(f"{news}.")
    return sentences[-REVISIONS_LISTED:]


def _revisions(then: Situation, now: Situation) -> list[str]:
    earlier = {report.day: report.value for report in then.reports}
    in_both = [report for report in now.reports if report.day in earlier]
    revised = [report for report in in_both if shown(report.value) != shown(earlier[report.day])]
    revised.sort(key=lambda report: -abs(report.value - earlier[report.day]))
    sentences = [
        f"The week to {day_and_month(report.day)} was revised from {figure(earlier[report.day])} "
        f"to {figure(report.value)}."
        for report in revised[:REVISIONS_LISTED]
    ]
    if others := len(revised[REVISIONS_LISTED:]):
        sentences.append(f"{others} more {'week was' if others == 1 else 'weeks were'} revised by less.")
    return sentences
