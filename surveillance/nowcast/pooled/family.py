"""Series of one indicator in one area, which are each other's peers."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from surveillance.arrays import Ints
from surveillance.nowcast.evidence import Profile
from surveillance.nowcast.pooled.archive import Archive, Moments
from surveillance.nowcast.pooled.columns import blank_like, joined, put, take
from surveillance.nowcast.pooled.design import Design, design
from surveillance.nowcast.pooled.features import own_features
from surveillance.nowcast.pooled.peers import Offered, offered, peer_features
from surveillance.nowcast.rates import Editions

# Rows of features that are worked out at once. More would not fit the processor's cache.
ROWS_AT_ONCE = 1000


def _pieces(moments: Moments, series: int) -> list[Moments]:
    size = max(ROWS_AT_ONCE // series, 1)
    return [take(moments, slice(first, first + size)) for first in range(0, len(moments.days), size)]


class Family:
    def __init__(self, members: dict[Profile, Editions]) -> None:
        self.profiles = list(members)
        self.archive = Archive(list(members.values()))
        self._season_week = self.profiles[0].season_week
        self._days = np.unique(np.concatenate([editions.published for editions in members.values()]))
        # Each region's refresh asks about the same moments.
        self._offers: dict[tuple[int, int], Offered] = {}
        self._at_release: Design | None = None
        self._is_designed = np.zeros(len(self.archive.released_by), bool)

    def at_release(self, rows: Ints) -> Design:
        """For these of the archive's releases, each of which is worked out once."""
        new = rows[~self._is_designed[rows]]
        for done, block in self._design_releases(new):
            if self._at_release is None:
                self._at_release = blank_like(block, len(self._is_designed))
            put(self._at_release, done, block)
        self._is_designed[new] = True
        return take(cast(Design, self._at_release), rows)

    def _design_releases(self, rows: Ints) -> Iterator[tuple[Ints, Design]]:
        """Some of the rows at a time. Those of one moment share their peers' features."""
        moments, places = take(self.archive.releases, rows).distinct()
        is_other = ~np.eye(self.archive.size, dtype=bool)
        first = 0
        for piece in _pieces(moments, self.archive.size):
            own = own_features(self.archive, piece, self._season_week)
            offers = self._remember(piece, offered(own))
            block = design(own, peer_features(offers, offers, is_other), piece.origins, self._season_week)
            inside = (places >= first) & (places < first + len(piece.days))
            yield rows[inside], take(block, (places[inside] - first, self.archive.released_by[rows[inside]]))
            first += len(piece.days)

    def design_of(self, profile: Profile, editions: Editions, moments: Moments) -> Design:
        """A row for each moment. The series need not be a member: a whole made from its parts is not."""
        archive = Archive([editions])
        is_other = np.array([[member != profile for member in self.profiles]])
        designs = []
        for piece in _pieces(moments, 1):
            own = own_features(archive, piece, self._season_week)
            mine = offered(own)
            peers = peer_features(mine, self._offered(piece) if is_other.any() else mine, is_other)
            designs.append(take(design(own, peers, piece.origins, self._season_week), (slice(None), 0)))
        return joined(designs)

    def _offered(self, moments: Moments) -> Offered:
        moments = Moments(moments.origins, self._last_news(moments.days))
        is_new = np.array([key not in self._offers for key in _keys(moments)])
        new, _ = take(moments, is_new).distinct()
        for piece in _pieces(new, self.archive.size):
            self._remember(piece, offered(own_features(self.archive, piece, self._season_week)))
        return joined([self._offers[key] for key in _keys(moments)])

    def _last_news(self, days: Ints) -> Ints:
        """The family looks the same on all the days from one publication to the next."""
        latest: Ints = np.append(0, self._days)[np.searchsorted(self._days, days, "right")].astype(np.int64)
        return latest

    def _remember(self, moments: Moments, offers: Offered) -> Offered:
        for row, key in enumerate(_keys(moments)):
            self._offers[key] = take(offers, slice(row, row + 1))
        return offers


def _keys(moments: Moments) -> list[tuple[int, int]]:
    return list(zip(moments.origins.tolist(), moments.days.tolist(), strict=True))
