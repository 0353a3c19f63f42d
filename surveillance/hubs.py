"""What the two live forecast hubs take, by their `tasks.json` and their rules for a submission."""

from calendar import SATURDAY, WEDNESDAY
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from surveillance.indicators import Unit
from surveillance.nowcast.evidence import QUANTILE_LEVELS
from surveillance.readers.reports.europe import RESPICAST_HUNDREDS
from surveillance.readers.reports.hubverse import regions_by_fips

# The names of a hub's files are its round, a team and a model.
TEAM_AND_MODEL = "FluDetector-default"
NOT_IN_FLUSIGHT = ("us-as", "us-gu", "us-mp", "us-vi")
RESPICAST_COUNTRIES = (
    "at be bg ch cy cz de dk ee es fi fr gr hr hu ie is it li lt lu lv mt nl no pl pt ro se si sk"
)
UK_NATIONS = {"england": "GB-ENG", "wales": "GB-WLS", "northern-ireland": "GB-NIR", "scotland": "GB-SCT"}


class SeriesForecast(NamedTuple):
    region: str
    population: int
    indicator: str
    unit: str
    weeks: Mapping[date, Sequence[float]]  # The quantiles of each, by its last day.


class Target(NamedTuple):
    name: str
    factor: Callable[[SeriesForecast], float | None]  # Into the hub's unit. None where there is no way.
    decimals: int


@dataclass(frozen=True, kw_only=True)
class Hub:
    name: str
    title: str
    round_column: str
    round_weekday: int
    closes_days_before: int  # Before the date that names the round.
    horizon_zero_days_before: int  # When the week of horizon 0 ends, likewise.
    horizons: range
    targets: Mapping[str, Target]  # By indicator.
    locations: Callable[[], Mapping[str, str]]  # By region code.

    @property
    def header(self) -> list[str]:
        task = [self.round_column, "target", "horizon", "target_end_date", "location"]
        return [*task, "output_type", "output_type_id", "value"]

    def round_on(self, day: date) -> date:
        """The round that is open that day or, between two rounds, the next to open."""
        earliest = day + timedelta(self.closes_days_before)
        return earliest + timedelta((self.round_weekday - earliest.weekday()) % 7)

    def week_ends(self, round_date: date) -> dict[int, date]:
        """By horizon."""
        zero = round_date - timedelta(self.horizon_zero_days_before)
        return {horizon: zero + timedelta(weeks=horizon) for horizon in self.horizons}

    def file_name(self, round_date: date) -> str:
        return f"{round_date}-{TEAM_AND_MODEL}"

    def nothing_for(self, round_date: date) -> str:
        return (
            f"There is no forecast for the round of {round_date} of {self.title}. "
            f"It needs recent rates of {' or '.join(self.targets)} in the regions that it covers."
        )

    def rows(self, round_date: date, forecasts: Sequence[SeriesForecast]) -> Iterator[list[object]]:
        locations = self.locations()
        for forecast in forecasts:
            target = self.targets[forecast.indicator]
            factor = target.factor(forecast)
            if factor is None:
                continue
            for horizon, end in self.week_ends(round_date).items():
                if end not in forecast.weeks:
                    continue
                task = [round_date, target.name, horizon, end, locations[forecast.region], "quantile"]
                for level, value in zip(QUANTILE_LEVELS.tolist(), forecast.weeks[end], strict=True):
                    yield [*task, level, f"{value * factor:.{target.decimals}f}"]


def _flusight_locations() -> dict[str, str]:
    states = {code: f"{fips:02}" for fips, code in regions_by_fips().items() if code not in NOT_IN_FLUSIGHT}
    return {"us": "US", **states}


def _respicast_locations() -> dict[str, str]:
    return {code: code.upper() for code in RESPICAST_COUNTRIES.split()} | UK_NATIONS


def _to_count(forecast: SeriesForecast) -> float | None:
    if forecast.unit == Unit.COUNT:
        return 1
    return forecast.population / 100_000 if forecast.population else None


def _to_incidence(forecast: SeriesForecast) -> float | None:
    """The hub has a few countries per 100,000 consultations, and no other percentage."""
    return 1 if forecast.unit == Unit.PER_100K else RESPICAST_HUNDREDS.get(forecast.region)


FLUSIGHT = Hub(
    name="flusight",
    title="CDC’s FluSight",
    round_column="reference_date",
    round_weekday=SATURDAY,
    closes_days_before=3,
    horizon_zero_days_before=0,
    horizons=range(-1, 4),
    targets={
        "flu-admissions": Target("wk inc flu hosp", _to_count, decimals=0),
        "flu-ed-visits": Target("wk inc flu prop ed visits", lambda _: 0.01, decimals=6),
    },
    locations=_flusight_locations,
)
RESPICAST = Hub(
    name="respicast",
    title="ECDC’s RespiCast",
    round_column="origin_date",
    round_weekday=WEDNESDAY,
    closes_days_before=0,
    horizon_zero_days_before=10,
    horizons=range(-1, 5),
    targets={
        "ili": Target("ILI incidence", _to_incidence, decimals=3),
        "ari": Target("ARI incidence", _to_incidence, decimals=3),
    },
    locations=_respicast_locations,
)
HUBS = {hub.name: hub for hub in (FLUSIGHT, RESPICAST)}
