"""Estimates as plain rows. A refresh handles thousands, and a model for each would take much of its time."""

from datetime import date
from typing import Any, NamedTuple

from django.db.models import QuerySet


class EstimateRow(NamedTuple):
    """The columns that a current estimate shares with its copies in the record."""

    day: date
    model: str
    value: float
    signal_share: float
    packed_forecasts: bytes
    lower95: float | None = None
    lower50: float | None = None
    upper50: float | None = None
    upper95: float | None = None
    last_rate: float | None = None
    rising: float | None = None
    naive_rising: float | None = None


class CurrentEstimate(NamedTuple):
    row: EstimateRow
    kind: str
    fingerprint: int | None
    pk: int | None = None  # None until it is stored.


def rows_of(estimates: QuerySet[Any]) -> list[EstimateRow]:
    return [EstimateRow(*columns) for columns in estimates.values_list(*EstimateRow._fields)]


def current_estimates(estimates: QuerySet[Any]) -> list[CurrentEstimate]:
    stored = estimates.values_list("kind", "fingerprint", "pk", *EstimateRow._fields)
    return [
        CurrentEstimate(EstimateRow(*columns), kind, fingerprint, pk)
        for kind, fingerprint, pk, *columns in stored
    ]
