"""A region's row in the home page's lists. What most rows share is said once, above them."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from surveillance.briefing.contents import Line
from surveillance.figures import day, figure
from surveillance.indicators import Unit
from surveillance.situation.facts import Situation


class Basis(NamedTuple):
    """What a number is of."""

    measure: str
    unit_label: str
    official: bool
    last_day: date

    @classmethod
    def of(cls, situation: Situation) -> "Basis":
        return cls(situation.measure.title, situation.unit_label, situation.now.official, situation.now.day)

    @property
    def period(self) -> str:
        if self.official:
            return f"official, for the week to {day(self.last_day)}"
        return f"estimated for the 7 days to {day(self.last_day)}"

    def differences_from(self, usual: "Basis") -> list[str]:
        differences = []
        if self.measure != usual.measure:
            differences.append(self.measure)
        if self.unit_label != usual.unit_label:
            differences.append(self.unit_label)
        if (self.official, self.last_day) != (usual.official, usual.last_day):
            differences.append(self.period)
        return differences


class Row(NamedTuple):
    address: str
    name: str
    situation: Situation
    number: str
    remarks: str
    sparkline: str  # An SVG path.


def usual_basis(lines: list[Line]) -> Basis:
    ((usual, _),) = Counter(Basis.of(line.situation) for line in lines).most_common(1)
    return usual


def row_of(line: Line, usual: Basis, sparkline: str) -> Row:
    situation = line.situation
    remarks = Basis.of(situation).differences_from(usual)
    if situation.per_100k is not None:
        remarks.append(f"{figure(situation.per_100k)} per 100,000 people")
    number = figure(situation.now.value)
    return Row(
        address=line.series.get_absolute_url(),
        name=line.region.name,
        situation=situation,
        number=f"{number}%" if situation.unit == Unit.PERCENT else number,
        remarks=", ".join(remarks),
        sparkline=sparkline,
    )
