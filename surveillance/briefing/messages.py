"""A briefing's sentences about many regions at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from django.utils.text import capfirst, get_text_list

from surveillance.briefing.contents import Contents, Line
from surveillance.figures import day_and_month, figure, rate
from surveillance.nowcast.seasons import severity
from surveillance.queries.geography import is_country
from surveillance.situation import words
from surveillance.situation.facts import Situation

# Beyond these many, regions are counted rather than named, so that the report keeps to its page.
NAMED_IN_PASSING = 5
NAMED_IN_A_LIST = 60
MOST_HEADLINES = 3


def names(lines: list[Line], among: int | None = None) -> str:
    if len(lines) > NAMED_IN_PASSING:
        return f"{len(lines)} of {among} regions" if among else f"{len(lines)} regions"
    return get_text_list([line.region.name for line in lines], "and")


def _grouped(lines: Iterable[Line], key: Callable[[Situation], str]) -> dict[str, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        groups[key(line.situation)].append(line)
    return {name: group for name, group in groups.items() if name}


def key_messages(contents: Contents) -> list[str]:
    """Those that follow the headline."""
    messages = []
    if lead := contents.lead:
        sentences = [*words.background(lead.situation), _change_of_level(lead.situation)]
        messages += [" ".join(sentences).strip(), _forecast(lead.situation)]
    else:
        messages += [f"{line.region}: {words.headline(line.situation)}" for line in _wholes(contents)]
    messages += [level_counts(contents.parts), trend_counts(contents.parts)]
    return [message for message in messages if message]


def _wholes(contents: Contents) -> list[Line]:
    """Those that head the whole site's report: the most populous countries whose parts have figures too."""
    if contents.lead or contents.region:
        return []
    divided = {line.region.country for line in contents.parts if not is_country(line.region)}
    wholes = [line for line in contents.lines if is_country(line.region) and line.region.code in divided]
    return sorted(wholes, key=lambda line: -line.region.population)[:MOST_HEADLINES]


def _level_moved(situation: Situation) -> str:
    """Up, down or not at all over the week, by the level of each number that the table shows."""
    if situation.level_before in ("", situation.level):
        return ""
    return "up" if severity(situation.level) > severity(situation.level_before) else "down"


def _change_of_level(situation: Situation) -> str:
    if way := _level_moved(situation):
        return f"Over the week the level went {way} from {situation.level_before} to {situation.level}."
    return ""


def _forecast(situation: Situation) -> str:
    """Of the nearest week, as the furthest has a range too wide to tell much."""
    week = next((week for week in situation.later_weeks if week.proven), None)
    if week is None:
        return ""
    return (
        f"The forecast for the week to {day_and_month(week.week_end)} is "
        f"{rate(week.median, situation.unit_label)} "
        f"(likely {figure(week.lower95)} to {figure(week.upper95)})."
    )


def level_counts(parts: list[Line]) -> str:
    by_level = _grouped(parts, lambda situation: situation.level)
    rated = sum(map(len, by_level.values()))
    if not rated:
        return ""
    if rated <= NAMED_IN_PASSING:
        listed = [f"{words.level_phrase(level)} in {names(group)}" for level, group in by_level.items()]
        return f"The level is {'; '.join(listed)}."
    raised = {level: group for level, group in by_level.items() if severity(level) > 0}
    if not raised:
        return f"All {rated} regions that have a level are at their baseline."
    counts = get_text_list([f"{len(group)} {level}" for level, group in raised.items()], "and")
    worst, group = next(iter(raised.items()))
    where = f" It is {worst} in {names(group)}." if len(group) <= NAMED_IN_PASSING else ""
    above = sum(map(len, raised.values()))
    if above == rated:
        return f"All {rated} regions that have a level are above baseline: {counts}.{where}"
    verb = "is" if above == 1 else "are"
    return f"Of {rated} regions with a level, {above} {verb} above baseline: {counts}.{where}"


def trend_counts(parts: list[Line]) -> str:
    moving = [line for line in parts if line.situation.is_moving]
    groups = sorted(_grouped(moving, words.trend).items(), key=lambda item: -len(item[1]))
    if not groups:
        return "No region is known to be rising or falling." if len(parts) > 1 else ""
    return " ".join(f"{capfirst(trend)} in {names(group, among=len(parts))}." for trend, group in groups)


def level_changes(contents: Contents) -> dict[str, str]:
    """Of the parts. Rises come first."""

    def change(situation: Situation) -> str:
        way = _level_moved(situation)
        return f"{capfirst(way)} to {situation.level}" if way else ""

    groups = _grouped(contents.parts, change)
    is_too_long = sum(map(len, groups.values())) > NAMED_IN_A_LIST
    most = NAMED_IN_A_LIST // len(groups) if is_too_long else NAMED_IN_A_LIST
    ordered = sorted(groups, key=lambda title: not title.startswith("Up"))
    return {title: _first_names(groups[title], most) for title in ordered}


def _first_names(lines: list[Line], most: int) -> str:
    listed = [line.region.name for line in lines]
    if len(listed) > most + 1:  # “1 more” would save nothing.
        listed[most:] = [f"{len(listed) - most} more"]
    return get_text_list(listed, "and")


def warnings(contents: Contents) -> list[str]:
    lead = contents.lead
    found = [words.caution(lead.situation)] if lead else []
    quoted = [*_wholes(contents), *contents.parts]
    if late := [line for line in quoted if line.situation.report_is_late]:
        found.append(f"Official data is late for {names(late)}, so treat those estimates with caution.")
    if doubted := [line for line in quoted if line.situation.report_is_doubted]:
        found.append(
            f"The last report for {names(doubted)} is far above those before it, and may be a mistake."
        )
    if contents.withdrawn:
        withdrawn = get_text_list([region.name for region in contents.withdrawn], "and")
        found.append(f"What the site said of {withdrawn} has been withdrawn since, and is left out.")
    if held := [region.name for region in contents.held if contents.covers(region)]:
        found.append(f"The figures for {get_text_list(held, 'and')} are being held back, and are left out.")
    speaking = [lead] if lead else contents.parts
    found.append(words.holiday(line.situation for line in speaking))
    return [warning for warning in found if warning]
