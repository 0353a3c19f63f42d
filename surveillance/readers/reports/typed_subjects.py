"""What a typed table is of: its indicator, its ages and its unit. Any doubt is put to the analyst."""

import re

from surveillance.errors import Refusal
from surveillance.indicators import (
    DEFAULT_INDICATOR,
    INDICATORS,
    PER_1000,
    PROPORTION,
    Indicator,
    Unit,
    indicator_named,
)
from surveillance.readers.reports.entries import Options
from surveillance.readers.reports.subjects import ARI, ILI, MEASURES, viruses_in, without_viruses
from surveillance.readers.table import simplify

PEOPLE = "( (people|population))?"
UNITS = {
    Unit.PER_100K: re.compile(rf"(per|/)[ _]?(100[ ,._]?000|100[ _]?k){PEOPLE}", re.IGNORECASE),
    PER_1000: re.compile(rf"(per|/)[ _]?1[ ,._]?000(?![ ,._]?\d){PEOPLE}", re.IGNORECASE),
    Unit.PERCENT: re.compile(r"%|per ?cent(age)?( of (consultations|tests))?", re.IGNORECASE),
}
# In a title or a heading, these words may mean anything.
UNIT_CELLS = {
    **UNITS,
    Unit.COUNT: re.compile(r"(?i)counts?|number"),
    PROPORTION: re.compile("(?i)proportion"),
}
OTHER_UNIT = re.compile(r"per ?(10[ ,.]?000|10 ?k|million)\b|000 consultations", re.IGNORECASE)
OTHER_MEASURE = re.compile(
    r"positiv|swab|specimen|google|search quer|flusurvey|self.reported|attendance|emergency|\bED visits"
    r"|hospital|admission|death|mortality|uptake|\bLRTI\b|\bARI\b|\bICU\b",
    re.IGNORECASE,
)
OTHER_ILLNESS = re.compile(
    r"covid|sars.?cov|\bRSV\b|syncytial|acute respiratory|asthma|bronch|pneumonia", re.IGNORECASE
)
AGES = re.compile(
    r"\baged? \d|\b(under|over)[ -]\d\d?s\b|\b\d\d ?\+|\b\d\d? ?(-|–|to) ?\d\d? ?y", re.IGNORECASE
)
SYNDROMES = {"ili": ILI, "ari": ARI}
CODES = {simplify(code): code for code in INDICATORS}


def other_subject(text: str) -> str:
    """The words, if any, by which a title or a heading speaks of something else than flu-like illness."""
    text = text.replace("_", " ")
    other = OTHER_MEASURE.search(text) or (None if ILI.search(text) else OTHER_ILLNESS.search(text))
    return other[0] if other else ""


def ask_for_indicator(words: str) -> Refusal:
    return Refusal(
        f"This table says {words!r}, so it may not be of flu-like illness. Give the indicator (--indicator)."
    )


def check_indicator(described: str, chosen: str) -> None:
    """For a table without a column of indicators."""
    if not chosen:
        if words := other_subject(described):
            raise ask_for_indicator(words)
        return
    indicator = INDICATORS[chosen]
    text = described.replace("_", " ")
    viruses = viruses_in(text)
    measures = [measure for measure, pattern in MEASURES.items() if pattern.search(text)]
    if indicator.virus and viruses and indicator.virus not in viruses:
        raise Refusal(f"This table speaks of {viruses[0]}, but {chosen} was given. Correct one of them.")
    if indicator.virus and measures and indicator.measure not in measures:
        raise Refusal(f"This table speaks of {measures[0]}, but {chosen} was given. Correct one of them.")


def check_unit_and_age(title: str, headings: list[str], options: Options, *, has_ages: bool) -> None:
    if unit := OTHER_UNIT.search(" ".join([title, *headings]).replace("_", " ")):
        raise Refusal(f"This table says {unit[0]!r}, which is no unit here. Convert its rates to per_100k.")
    if not has_ages and not options.age and (ages := AGES.search(" ".join([title, *headings]))):
        raise Refusal(f"This table says {ages[0]!r}, so it may not be of all ages. Give the age (--age).")


def without_name_of(indicator: Indicator, heading: str) -> str:
    """A heading less the words for this indicator, so that "Flu admissions rate" is left as "rate"."""
    text = heading.replace("_", " ")
    if indicator.virus is None:
        return SYNDROMES.get(indicator.code, ILI).sub(" ", text)
    if viruses_in(text) == [indicator.virus]:
        text = without_viruses(text)
    return MEASURES[indicator.measure].sub(" ", text)


def stated_indicator(cell: str) -> str:
    """The code in a cell of the plain form."""
    if not cell or simplify(cell) in CODES:
        return CODES.get(simplify(cell), "")
    if ILI.search(cell) and not other_subject(cell):
        return DEFAULT_INDICATOR.code
    return indicator_named(cell).code


def unit_in(text: str) -> str | None:
    found = [unit for unit, pattern in UNITS.items() if pattern.search(text)]
    return found[0] if len(found) == 1 else None


def stated_unit(cell: str) -> str | None:
    unit = next((unit for unit, pattern in UNIT_CELLS.items() if pattern.fullmatch(cell.rstrip("."))), None)
    if cell and unit is None:
        raise Refusal(f"{cell[:40]!r} is not a unit. Use one of {', '.join(UNIT_CELLS)}.")
    return unit
