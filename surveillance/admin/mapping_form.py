"""A file's first rows, with a choice above each column of what it is, and of which rows to take."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms

from surveillance.readers.glimpses import Glimpse
from surveillance.readers.mapping import (
    IGNORE,
    NO_MAPPING,
    SHEET,
    ColumnMap,
    position_of,
    same_value,
)

# A value is sent behind this, as an empty one would otherwise mean "all rows".
IS = "="


class MappingForm(forms.Form):
    def __init__(
        self,
        data: Any,
        glimpse: Glimpse,
        meanings: Mapping[str, str],
        current: ColumnMap = NO_MAPPING,
        *,
        among_sheets: bool = False,
    ) -> None:
        """`meanings` has the words for each name that a column can be given."""
        super().__init__(data)
        self.glimpse = glimpse
        self.among_sheets = among_sheets
        # A command can give a column any name, as that of a term.
        meanings = {**meanings, **{name: name for name in current.columns if name not in meanings}}
        names = {position_of(heading, glimpse.headings): name for name, heading in current.columns.items()}
        names |= {position_of(heading, glimpse.headings): IGNORE for heading in current.ignored}
        wanted = {position_of(heading, glimpse.headings): values for heading, values in current.where.items()}
        for n, heading in enumerate(glimpse.headings):
            self.fields[f"column_{n}"] = forms.ChoiceField(
                choices={"": "–", **meanings, IGNORE: "Not to be read"},
                required=False,
                initial=names.get(n, ""),
                widget=forms.Select({"aria-label": f"What {heading} is"}),
            )
            if heading in glimpse.choices or n in wanted:
                self.fields[f"where_{n}"] = _rows_field(
                    heading, glimpse.choices.get(heading, []), wanted.get(n, [])
                )

    def columns(self) -> Iterator[tuple[str, forms.BoundField, forms.BoundField | None]]:
        for n, heading in enumerate(self.glimpse.headings):
            yield heading, self[f"column_{n}"], self[f"where_{n}"] if f"where_{n}" in self.fields else None

    def clean(self) -> dict[str, Any]:
        columns: dict[str, str] = {}
        where = {}
        ignored = []
        for n, heading in enumerate(self.glimpse.headings):
            name = self.cleaned_data.get(f"column_{n}")
            if name == IGNORE:
                ignored.append(heading)
            elif name and columns.setdefault(name, heading) != heading:
                raise forms.ValidationError(f"“{columns[name]}” and “{heading}” cannot be the same thing.")
            if value := self.cleaned_data.get(f"where_{n}"):
                where[heading] = [value.removeprefix(IS)]
        if self.among_sheets and (columns or where or ignored):
            where[SHEET] = [self.glimpse.sheet]
        return {"mapping": ColumnMap(columns, where, ignored)}


def _rows_field(heading: str, values: list[str], wanted: list[str]) -> forms.ChoiceField:
    chosen = [next((value for value in values if same_value(value, one)), one) for one in wanted]
    return forms.ChoiceField(
        choices={"": "All rows", **{IS + value: f"Only {value or 'empty'}" for value in [*values, *chosen]}},
        required=False,
        initial=IS + chosen[0] if chosen else "",
        widget=forms.Select({"aria-label": f"Rows to take, by {heading}"}),
    )
