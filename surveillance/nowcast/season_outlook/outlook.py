"""A series' outlook for the season of its last report, with the record of each part in earlier seasons."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.evidence import Evidence, Question
from surveillance.nowcast.fingerprints import fingerprints, hash_text
from surveillance.nowcast.needs import NEEDED_WEEKS
from surveillance.nowcast.pooled.archive import Moments
from surveillance.nowcast.pooled.forecaster import forecaster_for
from surveillance.nowcast.rates import NEVER, Cutoff, Rates
from surveillance.nowcast.season_outlook.peaks import Peaks
from surveillance.nowcast.season_outlook.trajectories import trajectories
from surveillance.nowcast.seasons import SEASON_WEEKS, Seasons, level_names

PARTS = ("peak_passed", "peak_week", "peak_height", "reach")
# The likely range holds 80% of the trajectories.
RANGE = (0.1, 0.5, 0.9)
# A season is scored if it has this many before it to go by. A part is proven over this many scored ones.
MIN_EARLIER, MIN_SCORED = 2, 2
MOST_SCORED, MOST_EARLIER = 6, 10
# Neighbouring weeks say much the same, so every second one is scored.
SCORED_WEEKS = np.arange(0, SEASON_WEEKS - 1, 2)

Scores = dict[str, dict[str, Any]]


class SeasonOutlook:
    def __init__(
        self,
        evidence: Evidence,
        seasons: Seasons,
        excluded: Collection[int],
        limits: Mapping[int, Sequence[float]],
    ) -> None:
        """`evidence` is as it stood, and `limits` has the thresholds of each season that has any."""
        self._evidence, self._seasons, self._limits = evidence, seasons, limits
        self._rates = evidence.editions.known()
        self._last_end = int(self._rates.ends[-1])
        self.season = seasons.of(date.fromordinal(self._last_end))
        self._earlier = seasons.before(self.season, self._rates, excluded)
        self._scored = list(self._earlier)[MIN_EARLIER:][-MOST_SCORED:]

    def now(self, last: Mapping[str, Any] | None = None) -> dict[str, Any] | None:
        """None out of season. The scores of the `last` outlook are used again, if their data is the same."""
        ends = self._seasons.ends(self.season)
        if self._last_end >= ends[-1] or len(self._rates) < NEEDED_WEEKS:
            return None
        so_far = self._rates.at(ends[ends <= self._last_end])
        (futures,) = self._futures(Moments(np.array([self._last_end]), np.array([NEVER])))
        peaks = Peaks.of(so_far, futures[:, : SEASON_WEEKS - len(so_far)])
        limits = self._limits.get(self.season, ())
        epidemic_weeks = np.flatnonzero(so_far > min(limits, default=np.inf)).tolist()
        likely_weeks = np.quantile(peaks.weeks, RANGE, method="inverted_cdf").astype(int)
        scored_from = self._scores_fingerprint()
        return {
            "season": self.season,
            "week_end": _iso(self._last_end),
            "onset": _iso(ends[epidemic_weeks[0]]) if epidemic_weeks else None,
            "rank": self._rank(so_far),
            "peak_passed": peaks.chance_passed(len(so_far) - 1),
            "peak_week": [_iso(end) for end in ends[likely_weeks]],
            "peak_height": np.quantile(peaks.heights, RANGE).tolist(),
            "reach": dict(zip(level_names(limits)[1:], peaks.chances_above(limits).tolist(), strict=False)),
            "scores": last["scores"] if last and last.get("scored_from") == scored_from else self.scores(),
            "scored_from": scored_from,
        }

    def scores(self) -> Scores:
        """Of each part, beside going by earlier seasons alone: each of them as the rest of this one."""
        losses: defaultdict[str, list[tuple[int, float, float]]] = defaultdict(list)
        for season in self._scored:
            for own, usual in self._losses(season):
                for part in own:
                    losses[part].append((season, own[part], usual[part]))
        return {part: _score(np.array(losses[part]).reshape(-1, 3)) for part in PARTS}

    def _scores_fingerprint(self) -> str:
        """Of the earlier seasons as they stand now, and of all that was known at each scored moment."""
        questions = []
        for season in self._scored:
            _, moments = self._released(self._seasons.ends(season))
            for origin, day in zip(moments.origins.tolist(), moments.days.tolist(), strict=True):
                questions.append(Question(day, Cutoff(origin, as_of=day)))
        known_then = fingerprints(self._evidence.without_signals(), questions, setting="outlook")
        seasons = [(year, rates.tolist(), self._limits.get(year)) for year, rates in self._earlier.items()]
        return str(hash_text(f"{known_then} {seasons}"))

    def _losses(self, season: int) -> list[tuple[dict[str, float], dict[str, float]]]:
        ends, limits = self._seasons.ends(season), self._limits.get(season, ())
        actual = Peaks.of(self._earlier[season], np.empty((1, 0)))
        before = np.array([rates for year, rates in self._earlier.items() if year < season][-MOST_EARLIER:])
        weeks, moments = self._released(ends)
        if not len(weeks):
            return []
        found = []
        for week, day, futures in zip(weeks.tolist(), moments.days, self._futures(moments), strict=True):
            so_far = self._evidence.editions.standing(ends[: week + 1], np.full(week + 1, float(day)))
            own = Peaks.of(so_far, futures[:, : SEASON_WEEKS - len(so_far)])
            usual = Peaks.of(so_far, before[:, len(so_far) :])
            found.append((own.losses(actual, week, limits), usual.losses(actual, week, limits)))
        return found

    @cached_property
    def _release_days(self) -> Rates:
        releases = self._evidence.editions.first_releases()
        return Rates(releases.ends, releases.published)

    def _released(self, ends: Ints) -> tuple[Ints, Moments]:
        """The scored weeks of a season that came out in their turn, each on its day."""
        days = self._release_days.at(ends[SCORED_WEEKS])
        weeks = SCORED_WEEKS[np.isfinite(days)]
        return weeks, Moments(ends[weeks], days[np.isfinite(days)].astype(np.int64))

    def _futures(self, moments: Moments) -> Floats:
        evidence = self._evidence
        forecasts = forecaster_for(evidence).forecasts(evidence.profile, evidence.editions, moments)
        return np.minimum(trajectories(forecasts), evidence.profile.largest)

    def _rank(self, so_far: Floats) -> dict[str, int] | None:
        same_week = np.array([rates[len(so_far) - 1] for rates in self._earlier.values()])
        if not np.isfinite(same_week).any():
            return None
        return {"higher_than": int((same_week < so_far[-1]).sum()), "of": int(np.isfinite(same_week).sum())}


def _score(losses: Floats) -> dict[str, Any]:
    """From rows of a season, the outlook's loss, and that of earlier seasons alone."""
    seasons = len(np.unique(losses[:, 0]))
    if not seasons:
        return {"seasons": 0, "score": None, "usual_score": None, "proven": False}
    own, usual = losses[:, 1:].mean(0).tolist()
    return {
        "seasons": seasons,
        "score": own,
        "usual_score": usual,
        "proven": seasons >= MIN_SCORED and own < usual,
    }


def _iso(day: int) -> str:
    return date.fromordinal(day).isoformat()
