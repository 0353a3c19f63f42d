"""The table that the members learn from: a row for each series at each moment."""

from typing import NamedTuple

import numpy as np

from surveillance.arrays import Floats, Ints
from surveillance.nowcast.pooled import calendar
from surveillance.nowcast.pooled.bends import bends
from surveillance.nowcast.pooled.features import HORIZONS, Own
from surveillance.nowcast.pooled.peers import SHARED_MOVES, SHARED_POSITIONS, Peers, departure
from surveillance.nowcast.pooled.scale import Scale

# Sums differ in their last digits with the shape of the arrays around them, and training would magnify that.
PRECISION = 2.0**-16
# A series with the usual weekly step has about this error a week ahead.
USUAL_STEP, USUAL_ERROR = 0.15, 0.06
# The error grows with these powers of the step and of the horizon, until it is as large as a season's swing.
STEP_POWER, HORIZON_POWER, GROWING_WEEKS = 0.8, 0.6, 14


def rounded(values: Floats) -> Floats:
    return np.rint(values / PRECISION) * PRECISION


class Design(NamedTuple):
    high: Floats
    swing: Floats
    level: Floats  # At the origin.
    step: Floats
    moves: Floats  # Recent changes, and their products with other things.
    positions: Floats  # Slower things, which tell the seasons apart and so are easily overlearned.
    bends: Floats  # For the ridge alone.
    holidays: Floats
    season: Floats
    context: Floats  # What kind of series it is, which has no direction.
    ahead: Floats  # [rows, HORIZONS, features]: what is usual at each horizon.

    @property
    def scale(self) -> Scale:
        return Scale(self.high, self.swing)

    @property
    def error_unit(self) -> Floats:
        """A first guess [rows, HORIZONS] at the size of the error, which the network then refines."""
        next_week = USUAL_ERROR * (self.step / USUAL_STEP) ** STEP_POWER
        return rounded(next_week * HORIZONS.clip(max=GROWING_WEEKS) ** HORIZON_POWER)


def design(own: Own, peers: Peers, origins: Ints, season_week: int) -> Design:
    """With [moments, series] as its first axes."""
    shape = own.step.shape
    angle = 2 * np.pi * calendar.days_into_season(origins, season_week)[:, None] / calendar.YEAR
    season = [wave(times * angle) for times in (1, 2) for wave in (np.sin, np.cos)]
    holidays = calendar.holiday_shares(origins)[:, None]

    def stacked(columns: list[Floats]) -> Floats:
        return rounded(np.stack([np.broadcast_to(column, shape) for column in columns], axis=-1))

    moves = [*own.moves.values(), *(peers.features[name] for name in SHARED_MOVES)]
    moves += _growth(own, peers, season[:2]) + _oddness(own, peers)
    positions = [*own.positions.values(), *(peers.features[name] for name in SHARED_POSITIONS)]
    positions += [own.positions["spent"] * own.positions["level"], own.positions["excess"].clip(0)]
    return Design(
        high=own.scale.high,
        swing=own.scale.swing,
        level=own.recent[..., :1],
        step=stacked([own.step]),
        moves=stacked(moves),
        positions=stacked(positions),
        bends=stacked(bends(own.moves | own.positions, peers.features, own.context["roughness"], season)),
        holidays=np.broadcast_to(holidays, (*shape, holidays.shape[-1])),
        season=stacked(season),
        context=stacked([*own.context.values(), peers.trust]),
        ahead=rounded(np.stack([own.usual_changes, own.bumps, peers.usual_changes, peers.bumps], axis=-1)),
    )


def _growth(own: Own, peers: Peers, season: list[Floats]) -> list[Floats]:
    """A rise goes on differently from a fall, and not for as long when it is high, late or far spent."""
    trend = (own.moves["change 0"] + own.moves["change 1"]) / 2
    peers_trend = (peers.features["change 0"] + peers.features["change 1"]) / 2
    brakes = [own.positions["level"], own.positions["spent"], own.positions["excess"].clip(-1, 1), *season]
    return [
        trend.clip(0),
        *(trend * brake for brake in brakes),
        peers_trend.clip(0),
        peers_trend * own.positions["level"] * 2,
        peers_trend * peers.features["spent"],
    ]


def _oddness(own: Own, peers: Peers) -> list[Floats]:
    """A move that the peers did not share tends to be undone, above all in a rough or much revised series."""
    roughness, unsettled = own.context["roughness"], own.context["unsettled"]
    odd = own.moves["change 0"] - peers.features["change 0"]
    apart = departure(own) - peers.features["departure"]
    return [
        own.moves["change 0"] * roughness,
        own.moves["change 1"] * roughness,
        peers.features["change 0"] * roughness,
        peers.features["change 1"] * roughness,
        odd * unsettled,
        odd.clip(max=0) * unsettled,  # Late reports are added far more often than early ones are withdrawn.
        odd - odd.clip(-own.step / 2, own.step / 2),
        apart,
        apart * roughness,
    ]
