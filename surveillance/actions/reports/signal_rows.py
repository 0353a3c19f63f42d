"""Merges a count table into a source's stored rows."""

from dataclasses import replace
from datetime import date
from typing import Self

import numpy as np

from surveillance.arrays import Floats
from surveillance.errors import Refusal
from surveillance.models import Region, SignalRow, Source
from surveillance.models.counts import pack_values, unpack_values
from surveillance.readers.reports.plausibility import times
from surveillance.readers.signals import LARGEST_COUNT, CountTable
from surveillance.readers.trends import scales

ROWS_AT_ONCE = 200  # A row of the widest table has 160 kB.
# Counts that differ from the stored ones by more than this factor are hardly a revision.
ANOTHER_SCALE = 1.2

Rows = dict[date, SignalRow]


class RowChanges:
    """A value in the table replaces the stored one. Days, terms and cells that it lacks stay as they are."""

    def __init__(self, table: CountTable, region: Region, source: Source, stored: Rows) -> None:
        """The source gains the table's terms, and is not yet saved."""
        self.region = region
        self.source = _with_terms_of(table, source)
        self.stored = stored
        self._check_fits(table)
        position = {term: n for n, term in enumerate(self.source.terms)}
        self.columns = np.array([position[term] for term in table.terms], int)
        self.notes: list[str] = []
        self.table = self._on_stored_scale(table) if self.stored else table
        self.changed = self._changed_rows()

    @classmethod
    def to_stored(cls, table: CountTable, region: Region, source_name: str) -> Self:
        kind = Source.Kind.TABLE if table.terms else Source.Kind.FILTERED
        source = Source.objects.of_kind(source_name, kind)
        rows = SignalRow.objects.filter(source=source.pk or 0, region=region)
        return cls(table, region, source, {row.day: row for row in rows})

    @property
    def counts(self) -> dict[str, int]:
        new = sum(row.day not in self.stored for row in self.changed)
        unchanged = len(self.table.days) - len(self.changed)
        return {"new": new, "revised": len(self.changed) - new, "unchanged": unchanged}

    def stored_values(self, day: date) -> Floats:
        return unpack_values(self.stored[day].values if day in self.stored else b"", len(self.source.terms))

    def _stored_total(self, day: date) -> float | None:
        return self.stored[day].total if day in self.stored else None

    def _check_fits(self, table: CountTable) -> None:
        if not self.stored:
            return
        name = self.source.name
        day = next(iter(self.stored))
        if self.source.weekly and (table.days[0] - day).days % 7:
            raise Refusal(f"The weeks of {name!r} start on {day:%A}, but these start on {table.days[0]:%A}.")
        had_totals = any(row.total is not None for row in self.stored.values())
        if had_totals and table.totals is None:
            raise Refusal(
                f"The source {name!r} has totals, but this table has none. Use another source name."
            )
        if table.totals is not None and not had_totals:
            raise Refusal(f"The source {name!r} has no totals, but this table has. Use another source name.")

    def _on_stored_scale(self, table: CountTable) -> CountTable:
        """Google scales each download to its own peak, so it is matched to the days that it repeats."""
        stored = np.array([self.stored_values(day)[self.columns] for day in table.days])
        if not table.relative:
            self._note_other_scale(table, stored)
            return table
        seen_before = np.any([~np.isnan(self.stored_values(day)[self.columns]) for day in self.stored], 0)
        if not seen_before.any():
            return table
        factors = scales(stored, table.values)
        if factors is None or (seen_before & np.isnan(stored + table.values).all(axis=0)).any():
            raise Refusal(
                "Google scales each download to its own peak, so it must overlap the stored period, "
                "where that is not all zeros."
            )
        if (np.abs(table.values) > LARGEST_COUNT / factors).any():
            raise Refusal(
                f"To match the stored rows, it would be multiplied by {factors.max():.3g}. "
                f"That takes it past the limit of {LARGEST_COUNT:g} for a count."
            )
        if not np.allclose(factors, 1):
            self.notes.append(
                f"It is multiplied by about {np.median(factors):.3g}, to match the stored rows."
            )
        return replace(table, values=np.round(table.values * factors, 6))

    def _note_other_scale(self, table: CountTable, stored: Floats) -> None:
        terms = table.terms
        given = table.values
        if table.totals is not None:
            terms = [*terms, "total"]
            stored = np.c_[stored, np.array([self._stored_total(day) for day in table.days], float)]
            given = np.c_[given, table.totals]
        both = ~np.isnan(stored + given)
        old, new = (np.abs(values).sum(axis=0, where=both) for values in (stored, given))
        ratios = np.divide(new, old, out=np.ones(len(terms)), where=(old > 0) & (new > 0))
        off = np.flatnonzero((ratios > ANOTHER_SCALE) | (ratios < 1 / ANOTHER_SCALE))
        if len(off):
            others = f", and {len(off) - 1:,} more columns differ too" if len(off) > 1 else ""
            self.notes.append(
                f"Where it overlaps the stored rows, {terms[off[0]]!r} is "
                f"{times(ratios[off[0]])} them{others}. "
                "If it is on another scale, it needs a source of its own, or the series will have a step."
            )

    def _changed_rows(self) -> list[SignalRow]:
        table = self.table
        changed = []
        for n, day in enumerate(table.days):
            before = self.stored_values(day)
            old_total = self._stored_total(day)
            values = before.copy()
            values[self.columns] = np.where(np.isnan(table.values[n]), before[self.columns], table.values[n])
            total = old_total if table.totals is None or np.isnan(table.totals[n]) else float(table.totals[n])
            if total != old_total or not np.array_equal(values, before, equal_nan=True):
                changed.append(
                    SignalRow(region=self.region, day=day, total=total, values=pack_values(values))
                )
        return changed

    def store(self) -> None:
        """Call it as the sole writer."""
        self.source.save()
        save_rows(self.changed, self.source)


def save_rows(rows: list[SignalRow], source: Source) -> None:
    for row in rows:
        row.source = source
    SignalRow.objects.bulk_create(
        rows,
        batch_size=ROWS_AT_ONCE,
        update_conflicts=True,
        unique_fields=["source", "region", "day"],
        update_fields=["total", "values"],
    )


def _with_terms_of(table: CountTable, source: Source) -> Source:
    if not table.terms:
        if table.weekly:
            raise Refusal("The totals of a filtered source must be daily.")
        return source
    if source.weekly is None:
        if table.weekly is None:
            raise Refusal("There are too few consecutive rows to tell whether the table is daily or weekly.")
        source.weekly = table.weekly
    if table.weekly not in (None, source.weekly):
        have, given = ("weekly", "daily") if source.weekly else ("daily", "weekly")
        raise Refusal(f"The source {source.name!r} is {have}, but this table is {given}.")
    known = set(source.terms)
    source.terms = [*source.terms, *(term for term in table.terms if term not in known)]
    return source
