"""Count tables, and the totals of filtered sources, into stored rows."""

from datetime import date

import numpy as np

from surveillance.errors import Refusal
from surveillance.models import PendingChange, Region, Run, SignalRow, Source
from surveillance.models.counts import pack_values, unpack_values
from surveillance.models.runs import recorded
from surveillance.models.site import sole_writer
from surveillance.readers.signals import CountTable, read_count_table


def import_signals(*, name: str, content: bytes, region: Region, source_name: str) -> Run:
    """A value in the file replaces the stored one. Days, terms and cells that it lacks stay as they are."""
    table = read_count_table(content)
    if table.days[-1] > region.today():
        raise Refusal(f"{table.days[-1]} is in the future.")
    with sole_writer():
        source = _source_for(table, source_name)
        stored = {row.day: row for row in SignalRow.objects.filter(source=source, region=region)}
        _check_fits(table, source, stored)
        with recorded(Run.Kind.SIGNALS, name, source=source, region=region) as run:
            changed = _changed_rows(table, source, region, stored)
            SignalRow.objects.bulk_create(
                changed,
                update_conflicts=True,
                unique_fields=["source", "region", "day"],
                update_fields=["total", "values"],
            )
            if changed:
                # A source's first totals rescale all of its days.
                PendingChange.objects.note(
                    Region.objects.around([region.pk]), changed[0].day if stored else date.min
                )
            new = sum(row.day not in stored for row in changed)
            run.counts = {
                "new": new,
                "revised": len(changed) - new,
                "unchanged": len(table.days) - len(changed),
            }
    return run


def _source_for(table: CountTable, name: str) -> Source:
    source = Source.objects.of_kind(name, Source.Kind.TABLE if table.terms else Source.Kind.FILTERED)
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
    source.terms += [term for term in table.terms if term not in known]
    source.save()
    return source


def _check_fits(table: CountTable, source: Source, stored: dict[date, SignalRow]) -> None:
    if not stored:
        return
    if source.weekly and (table.days[0] - (day := next(iter(stored)))).days % 7:
        raise Refusal(
            f"The weeks of {source.name!r} start on {day:%A}, but these start on {table.days[0]:%A}."
        )
    if any(row.total is not None for row in stored.values()) != (table.totals is not None):
        had = (
            "has no totals, but this table has"
            if table.totals is not None
            else "has totals, but this table has none"
        )
        raise Refusal(f"The source {source.name!r} {had}. Use another source name.")


def _changed_rows(
    table: CountTable, source: Source, region: Region, stored: dict[date, SignalRow]
) -> list[SignalRow]:
    position = {term: n for n, term in enumerate(source.terms)}
    columns = [position[term] for term in table.terms]
    changed = []
    for n, day in enumerate(table.days):
        old = stored.get(day, SignalRow(values=b""))
        before = unpack_values(old.values, len(source.terms))
        values = before.copy()
        values[columns] = np.where(np.isnan(table.values[n]), before[columns], table.values[n])
        total = old.total if table.totals is None or np.isnan(table.totals[n]) else float(table.totals[n])
        if total != old.total or not np.array_equal(values, before, equal_nan=True):
            changed.append(
                SignalRow(source=source, region=region, day=day, total=total, values=pack_values(values))
            )
    return changed
