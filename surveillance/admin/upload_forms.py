"""The three ways in: a report file, a count table, and rates typed by hand."""

import re
from dataclasses import replace
from typing import Any

import orjson
from django import forms
from django.utils import timezone

from surveillance.admin.base import RegionField, refusal_as_form_error, uploaded
from surveillance.ages import age_named
from surveillance.indicators import PER_1000, PROPORTION, Unit
from surveillance.models.series import indicator_titles
from surveillance.models.sources import MAX_NAME
from surveillance.readers.dates import FIRST_YEAR, LAST_YEAR
from surveillance.readers.numbers import MISSING
from surveillance.readers.reports.entries import Options

IF_LACKING = "Only if the file does not say."
TYPED_LINE = re.compile(r"([^\s,;]+)[\s,;]+(\S+)")
NUMBERED_WEEK = re.compile(r"\d{4}\D*\d{1,2}")
UNSTATED = {"": "---------"}
UNITS = {
    Unit.PERCENT.value: "Percent",
    Unit.PER_100K.value: "Per 100,000 people",
    PER_1000: "Per 1,000 people",
    PROPORTION: "A proportion, from 0 to 1",
    Unit.COUNT.value: "A count",
}


class AgeField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        with refusal_as_form_error():
            return age_named(text) if text else ""


def _indicator_field(help_text: str) -> forms.Field:
    return forms.ChoiceField(choices=UNSTATED | indicator_titles(), required=False, help_text=help_text)


class OptionsForm(forms.Form):
    """What is asked beside a file, and again if the file cannot be read with the answers."""

    def options(self) -> Options:
        given = self.cleaned_data
        return Options(
            region=given["region"].code if given["region"] else "",
            unit=given.get("unit") or None,
            season=given.get("season"),
            published=given.get("published"),
            indicator=given.get("indicator", ""),
            age=given.get("age", ""),
        )

    def source_name(self) -> str:
        return str(self.cleaned_data.get("source", ""))

    def upload(self) -> dict[str, Any]:
        """The arguments of `begin_upload`, for a form that has a file."""
        return {**uploaded(self), "options": self.options(), "source_name": self.source_name()}


class ReportOptionsForm(OptionsForm):
    region = RegionField(required=False, help_text=IF_LACKING)
    indicator = _indicator_field(f"{IF_LACKING} A plain table is of flu-like illness.")
    age = AgeField(required=False, help_text=f"A band such as 0-4 or 65+. {IF_LACKING}")
    unit = forms.ChoiceField(choices=UNSTATED | UNITS, required=False, help_text=IF_LACKING)
    season = forms.IntegerField(
        min_value=FIRST_YEAR,
        max_value=LAST_YEAR,
        required=False,
        help_text=f"The year in which it starts. {IF_LACKING}",
    )
    published = forms.DateField(
        required=False, widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"), help_text=IF_LACKING
    )


class ReportForm(ReportOptionsForm):
    file = forms.FileField(
        help_text="From CDC, UKHSA, RCGP, ECDC, RKI, Sentinelles or a hub, as downloaded, or any other table."
    )
    field_order = ["file"]


class TableOptionsForm(OptionsForm):
    region = RegionField()
    source = forms.CharField(
        max_length=MAX_NAME, help_text="Use the same name each time for the same series."
    )


class TableForm(TableOptionsForm):
    file = forms.FileField(help_text="Counts by day or week, or a download from Google Trends.")
    field_order = ["file"]


class TypedForm(OptionsForm):
    region = RegionField()
    indicator = _indicator_field("Flu-like illness, unless you choose another.")
    age = AgeField(required=False, help_text="All ages, unless you give a band such as 0-4 or 65+.")
    unit = forms.ChoiceField(choices=UNSTATED | UNITS)
    rates = forms.CharField(
        strip=False,
        widget=forms.Textarea({"rows": 8, "placeholder": "2024-W03 7.5"}),
        help_text="On each line, a week (2024-W03, or the date of its first or last day) and its rate.",
    )

    def clean_rates(self) -> list[dict[str, str]]:
        """A record for each line, empty ones too, so that a fault is reported on the line that has it."""
        records = []
        for number, line in enumerate(map(str.strip, self.cleaned_data["rates"].splitlines()), 1):
            match = TYPED_LINE.fullmatch(line)
            if line and (not match or match[2].casefold() in MISSING):
                raise forms.ValidationError(f"Line {number}: “{line[:60]}” is not a week and a rate.")
            when, rate = match.groups() if match else ("", "")
            records.append({"week" if NUMBERED_WEEK.fullmatch(when) else "date": when, "rate": rate})
        return records

    def upload(self) -> dict[str, Any]:
        """As a small file, dated today so that it corrects any earlier edition."""
        return {
            "name": "Typed rates.json",
            "content": orjson.dumps(self.cleaned_data["rates"]),
            "options": replace(self.options(), published=timezone.localdate()),
        }
