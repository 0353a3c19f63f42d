"""What a sheet of a PHE or UKHSA workbook is of, and what each of its columns is.

Sheets are renumbered from week to week, and most of them are near misses: intensive care, other
laboratories, single regions. So a column is taken only if every word of its heading is understood.
"""

import re
from typing import NamedTuple

from surveillance.ages import band_in
from surveillance.indicators import ALL_AGES, Measure, Unit, by_virus
from surveillance.readers.reports import rcgp
from surveillance.readers.reports.subjects import ILI, viruses_in, without_viruses
from surveillance.readers.reports.week_columns import SEASON, season_of

DATAMART = "DataMart"
SARI_WATCH = "SARI Watch"
# RSV admissions were once published with those to intensive care added in.
SARI_WATCH_WITH_ICU = "SARI Watch, with intensive care"
CARE_LEVELS = re.compile(r"\((?:(including|excluding) ICU[^)]*|(all) levels[^)]*)\)", re.IGNORECASE)
OTHER_SUBJECT = re.compile(
    r"\b(ICU|HDU|ECMO|SGSS|sex|daily|proxy)\b|intensive care|swab|vaccin|ethnic|subtype"
    r"|region|(by|UKHSA|PHE) centre",
    re.IGNORECASE,
)
OF_TESTS = re.compile(r"positiv|sample|specimen", re.IGNORECASE)
OF_AGES = re.compile(r"by age|age.group|\baged\b", re.IGNORECASE)
OF_NUMBERS = re.compile(r"samples|number of|cases by", re.IGNORECASE)
PANEL = re.compile(r"^\([a-z]\)")
COMMON_WORDS = {"total", "overall", "all", "ages", "weekly"}
RATE_WORDS = {*COMMON_WORDS, "rate", "rates", "per", "100", "000"}
WORDS = {
    Measure.CONSULTATIONS: {*RATE_WORDS, "rcgp", "gp", "consultation"},
    Measure.ADMISSIONS: {*RATE_WORDS, "hospital", "admission", "hospitalisation"},
    Measure.POSITIVITY: {*COMMON_WORDS, "positivity", "positive", "percentage"},
}


class Subject(NamedTuple):
    title: str
    measure: Measure
    scheme: str
    unit: Unit


class Measured(NamedTuple):
    """What a column holds."""

    indicator: str
    age: str
    season: int | None


def subject_of(title: str, sheet_name: str) -> Subject | None:
    """Some titles leave the scheme to the sheet's name."""
    if OTHER_SUBJECT.search(CARE_LEVELS.sub("", title)):
        return None
    named = f"{title} {sheet_name}".replace("_", " ").casefold()
    if "RCGP" in title and "England" in title and ILI.search(title) and not OF_TESTS.search(title):
        return Subject(title, Measure.CONSULTATIONS, rcgp.SCHEME, Unit.PER_100K)
    if "datamart" in named and re.search(r"positiv|percentage|%", title):
        return Subject(title, Measure.POSITIVITY, DATAMART, Unit.PERCENT)
    # USISS is the former name of SARI Watch.
    if re.search(r"sari.?watch|usiss", named) and re.search(r"(?i)admissions? (rate|per 100)", title):
        levels = CARE_LEVELS.search(title)
        with_icu = levels is not None and (levels[1] or levels[2]).casefold() != "excluding"
        scheme = SARI_WATCH_WITH_ICU if with_icu else SARI_WATCH
        return Subject(title, Measure.ADMISSIONS, scheme, Unit.PER_100K)
    return None


def column_of(heading: str, subject: Subject) -> Measured | None:
    season = SEASON.search(heading)
    age, rest = band_in(SEASON.sub(" ", PANEL.sub("", heading)))
    says_its_ages = age or "all ages" in heading.casefold()
    if not heading or (OF_AGES.search(subject.title) and not says_its_ages):
        return None
    if subject.measure is Measure.CONSULTATIONS:
        indicator = "ili"
        rest = ILI.sub(" ", rest)
    else:
        viruses = viruses_in(rest) or viruses_in(subject.title)
        if len(viruses) != 1:
            return None
        indicator = by_virus(subject.measure)[viruses[0]].code
        rest = without_viruses(rest)
    if not WORDS[subject.measure].issuperset(re.findall(r"\w+", rest.casefold())):
        return None
    # Beside numbers of samples, only a heading can say that it is a share.
    is_share = "%" in heading or "positivity" in heading.casefold()
    if subject.measure is Measure.POSITIVITY and OF_NUMBERS.search(subject.title) and not is_share:
        return None
    return Measured(indicator, age or ALL_AGES, season_of(season[0]) if season else None)
