"""What a visitor has chosen to see. All of it is in the address, so every view can be linked to."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import BadRequest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from surveillance.models.corrections import modelled_titles
from surveillance.nowcast.catalogue import DEFAULT, model_labels

PERIODS = {"12w": "12 weeks", "1y": "1 year", "5y": "5 years", "all": "All"}
DAYS = {"12w": 84, "1y": 365, "5y": 1826}
# A period runs on by this much, to take in the forecasts.
FORECASTS = timedelta(weeks=6)
STEPS = {"daily": "Daily", "weekly": "Weekly"}
# Over a longer period, days are too close to tell apart, and each new report makes a tooth in their line.
DAILY_UP_TO = timedelta(DAYS["12w"])
DETAILS = {"plain": "At a glance", "full": "Full detail"}
PLAUSIBLE = [MinValueValidator(date(1950, 1, 1)), MaxValueValidator(date(2200, 1, 1))]


class Option(NamedTuple):
    label: str
    query: str
    current: bool


class ChoiceForm(forms.Form):
    period = forms.ChoiceField(choices=PERIODS, required=False)
    step = forms.ChoiceField(choices=STEPS, required=False)
    detail = forms.ChoiceField(choices=DETAILS, required=False)
    model = forms.ChoiceField(choices=model_labels, required=False)
    indicator = forms.ChoiceField(choices=modelled_titles, required=False)
    start = forms.DateField(required=False, input_formats=["%Y-%m-%d"], validators=PLAUSIBLE)
    end = forms.DateField(required=False, input_formats=["%Y-%m-%d"], validators=PLAUSIBLE)


class Choices:
    def __init__(self, request: HttpRequest) -> None:
        form = ChoiceForm(request.GET)
        if not form.is_valid():
            raise BadRequest(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        self._query = request.GET
        chosen = form.cleaned_data
        self.start: date | None = chosen["start"]
        self.end: date | None = chosen["end"]
        self.swapped = bool(self.start and self.end and self.start > self.end)
        if self.swapped:
            self.start, self.end = self.end, self.start
        self.period: str = "" if self.start or self.end else chosen["period"] or "1y"
        self.step: str = chosen["step"] or ("daily" if self._length() <= DAILY_UP_TO else "weekly")
        self.detail: str = chosen["detail"] or "plain"
        self.model: str = chosen["model"] or DEFAULT.name
        self.indicator: str = chosen["indicator"]  # Empty for that which a region leads with.

    def _length(self) -> timedelta:
        if self.period in DAYS:
            return timedelta(DAYS[self.period])
        return (self.end or date.max) - (self.start or date.min)

    @property
    def has_options(self) -> bool:
        """Whether any of those is in use that are folded away at first."""
        return any(self._query.get(name) for name in ("step", "detail", "model", "start", "end"))

    def kept(self) -> list[tuple[str, str]]:
        """What a form for other dates must pass on."""
        names = "step", "detail", "model", "indicator"
        return [(name, value) for name in names if (value := self._query.get(name))]

    def span(self, last_day: date) -> tuple[date, date]:
        """Periods count back from the last day that has data, so that an old study is not an empty chart."""
        if self.period in DAYS:
            return last_day - timedelta(DAYS[self.period] - 1), last_day + FORECASTS
        return self.start or date.min, self.end or date.max

    def periods(self) -> list[Option]:
        return list(self._options("period", PERIODS))

    def options(self) -> dict[str, list[Option]]:
        return {
            "Detail": list(self._options("detail", DETAILS)),
            "Step": list(self._options("step", STEPS)),
            "Model": list(self._options("model", model_labels())),
        }

    def _options(self, name: str, labels: dict[str, Any]) -> Iterator[Option]:
        for value, label in labels.items():
            query = self._query.copy()
            query[name] = value
            if name == "period":
                query.pop("start", None)
                query.pop("end", None)
            yield Option(label, query.urlencode(), getattr(self, name) == value)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, BadRequest):  # Such as a foreign host name, for which no page can be made.
        return HttpResponse("Bad request.\n", status=400, content_type="text/plain")
    return render(request, "400.html", {"cause": exception}, status=400)
