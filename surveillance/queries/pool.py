"""The rates that all series learn from, read once for as long as the data stays the same."""

from collections.abc import Iterable
from functools import lru_cache

from surveillance.models import Region, Series, StoredFit
from surveillance.nowcast.evidence import FitStore, Pool, Profile
from surveillance.nowcast.rates import Editions
from surveillance.queries.fingerprint import data_fingerprint


class _FitsOfRefreshes:
    """Lets a command use the shared fits that refreshes have stored, without writing to the database."""

    def load(self, day: int, fingerprint: str) -> bytes | None:
        return StoredFit.objects.load(day, fingerprint)

    def keep(self, day: int, fingerprint: str, arrays: bytes) -> None:
        pass


READ_ONLY_STORE = _FitsOfRefreshes()


def profile_of(series: Series, unit: str) -> Profile:
    return _profile(series, unit, _time_zones([series.region.country]))


def _time_zones(countries: Iterable[str]) -> dict[str, str]:
    return dict(Region.objects.filter(code__in=countries).values_list("code", "time_zone"))


def _profile(series: Series, unit: str, time_zones: dict[str, str]) -> Profile:
    region = series.region
    # Its country's continent, as the time zone names it. Hawaii thus goes with the other states.
    continent = time_zones.get(region.country, region.time_zone).split("/")[0]
    area = "Europe" if continent == "Atlantic" else continent  # Iceland and the Faroes.
    return Profile(region.code, series.indicator, unit, area, region.season_week)


def load_pool(store: FitStore = READ_ONLY_STORE, fingerprint: str = "") -> Pool:
    """`fingerprint` is that of the data, for a caller that has just taken it."""
    return _pool(fingerprint or data_fingerprint(), store)


def pool_published_by(day: int) -> Pool:
    """What a site would have learned from at the end of that day."""
    held = {
        profile: editions.published_by(day) for profile, editions in _editions(data_fingerprint()).items()
    }
    stood = {profile: editions.as_they_stood() for profile, editions in held.items() if len(editions.ends)}
    return Pool(stood, READ_ONLY_STORE)


@lru_cache(maxsize=1)
def _pool(fingerprint: str, store: FitStore) -> Pool:
    return Pool(
        {profile: editions.as_they_stood() for profile, editions in _editions(fingerprint).items()}, store
    )


@lru_cache(maxsize=1)
def _editions(fingerprint: str) -> dict[Profile, Editions]:
    """Of each modelled series with reports of its own. Nobody learns from a region that is held."""
    teaching = Series.objects.modelled().reported().filter(region__hold=None).select_related("region")
    time_zones = _time_zones({series.region.country for series in teaching})
    return {_profile(series, series.unit, time_zones): series.rates.all().editions() for series in teaching}
