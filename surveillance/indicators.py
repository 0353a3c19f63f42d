"""What a series can measure. Code asks an indicator for a trait, and never tests its name."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from surveillance.errors import Refusal

ALL_AGES = "all"


class Unit(StrEnum):
    PERCENT = "percent"
    PER_100K = "per_100k"
    COUNT = "count"


# A count has no ceiling of its own. On upload, it is held against its region's population.
LARGEST = {Unit.PERCENT: 100, Unit.PER_100K: 100_000, Unit.COUNT: math.inf}


class Conversion(NamedTuple):
    unit: Unit
    factor: int = 1


PER_1000 = "per_1000"
PROPORTION = "proportion"
# Each unit that a file may be in, with the one that it is stored in.
CONVERSIONS = {
    **{unit.value: Conversion(unit) for unit in Unit},
    PER_1000: Conversion(Unit.PER_100K, factor=100),
    PROPORTION: Conversion(Unit.PERCENT, factor=100),
}


class Virus(StrEnum):
    """As each is named inside a sentence."""

    FLU = "flu"
    COVID = "COVID-19"
    RSV = "RSV"


class Measure(StrEnum):
    CONSULTATIONS = "consultations"
    SURVEY = "survey"
    POSITIVITY = "positivity"
    ADMISSIONS = "admissions"
    EMERGENCY_VISITS = "emergency visits"


@dataclass(frozen=True)
class Indicator:
    code: str
    name: str  # As it stands inside a sentence.
    measure: Measure
    virus: Virus | None = None  # None for an illness that is known by its symptoms.
    modelled: bool = False  # Its series of all ages get estimates, forecasts and levels.

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    @property
    def units(self) -> Mapping[str, str]:
        """Each that it may be stored in, with the words that follow a number."""
        return UNITS[self.measure]


PER_100K = {Unit.PER_100K.value: "per 100,000 people"}
UNITS = {
    Measure.CONSULTATIONS: {Unit.PERCENT.value: "% of consultations", **PER_100K},
    Measure.SURVEY: {Unit.PERCENT.value: "% of people", **PER_100K},
    Measure.POSITIVITY: {Unit.PERCENT.value: "% of tests"},
    Measure.ADMISSIONS: {**PER_100K, Unit.COUNT.value: "admissions"},
    Measure.EMERGENCY_VISITS: {Unit.PERCENT.value: "% of emergency visits"},
}

# A region leads with the first modelled one that it has.
INDICATORS = {
    indicator.code: indicator
    for indicator in (
        Indicator("ili", "flu-like illness", Measure.CONSULTATIONS, modelled=True),
        Indicator("ari", "acute respiratory illness", Measure.CONSULTATIONS, modelled=True),
        Indicator(
            "flu-ed-visits", "emergency care for flu", Measure.EMERGENCY_VISITS, Virus.FLU, modelled=True
        ),
        Indicator("flu-admissions", "hospitalisation with flu", Measure.ADMISSIONS, Virus.FLU, modelled=True),
        Indicator("flu-positivity", "flu positivity", Measure.POSITIVITY, Virus.FLU),
        Indicator("ili-survey", "self-reported flu-like illness", Measure.SURVEY),
        Indicator("covid-ed-visits", "emergency care for COVID-19", Measure.EMERGENCY_VISITS, Virus.COVID),
        Indicator("covid-admissions", "hospitalisation with COVID-19", Measure.ADMISSIONS, Virus.COVID),
        Indicator("covid-positivity", "COVID-19 positivity", Measure.POSITIVITY, Virus.COVID),
        Indicator("rsv-ed-visits", "emergency care for RSV", Measure.EMERGENCY_VISITS, Virus.RSV),
        Indicator("rsv-admissions", "hospitalisation with RSV", Measure.ADMISSIONS, Virus.RSV),
        Indicator("rsv-positivity", "RSV positivity", Measure.POSITIVITY, Virus.RSV),
    )
}
DEFAULT_INDICATOR = INDICATORS["ili"]
MODELLED = [code for code, indicator in INDICATORS.items() if indicator.modelled]


def indicator_named(code: str) -> Indicator:
    if code not in INDICATORS:
        raise Refusal(f"There is no indicator {code[:60]!r}. These are: {', '.join(INDICATORS)}.")
    return INDICATORS[code]


def by_virus(measure: Measure) -> dict[Virus, Indicator]:
    """The indicators of one measure, flu first."""
    return {found.virus: found for found in INDICATORS.values() if found.measure is measure and found.virus}
