"""What is stored about one region, as one visitor has chosen to see it."""

from datetime import date
from functools import cached_property

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from surveillance.models import Fit, Region, Scorecard, Series, Summary, Threshold
from surveillance.nowcast.catalogue import DEFAULT, model_named
from surveillance.nowcast.rates import Rates
from surveillance.queries.overview import leading_indicator, measured_series
from surveillance.queries.public import hold_on, notes_on, unretracted_estimates
from surveillance.queries.record import public_entries
from surveillance.queries.reference_rates import ReferenceRates, reference_rates
from surveillance.queries.situations import situation_of
from surveillance.situation.words import statement
from surveillance.views.charts.chart import Chart
from surveillance.views.charts.class_curves import class_curves_chart
from surveillance.views.charts.estimates import EstimatesChart
from surveillance.views.charts.levels import season_levels
from surveillance.views.charts.points import as_published, estimated_points, official_points
from surveillance.views.charts.seasons import seasons_chart
from surveillance.views.charts.training import Period, running_training, windowed_training
from surveillance.views.choices import Choices


class RegionResults:
    """Each part is read when it is first asked for, as an embed or a picture needs few of them."""

    def __init__(self, request: HttpRequest, code: str) -> None:
        self.region = get_object_or_404(Region, code=code)
        self.choices = Choices(request)
        self.model = model_named(self.choices.model)
        self.is_best = self.model is DEFAULT
        self.measured = {one.indicator: one for one in measured_series().filter(region=self.region)}
        for one in self.measured.values():
            one.region = self.region
        indicator = self.choices.indicator or leading_indicator(self.measured)
        self.series = self.measured.get(indicator) or Series.objects.of(self.region, indicator)
        self.hold = hold_on(self.series)
        # Nothing is found for a series that is held back, or that has never had data.
        self._shown = None if self.hold else self.series.pk
        self.estimates = unretracted_estimates().filter(series=self._shown, model=self.model.name)
        self.situation = situation_of(self.series, self.model)

    @cached_property
    def summary(self) -> Summary | None:
        return Summary.objects.filter(series=self._shown).defer("packed_rates", "outlook").first()

    @cached_property
    def cards(self) -> dict[tuple[str, str], Scorecard]:
        """By their model, and which of its estimates they score."""
        return {(card.model, card.of): card for card in Scorecard.objects.filter(series=self._shown)}

    @cached_property
    def thresholds(self) -> list[Threshold]:
        return list(Threshold.objects.filter(series=self._shown).order_by("season"))

    @cached_property
    def reference(self) -> ReferenceRates:
        return reference_rates(self.series)

    @cached_property
    def rates(self) -> Rates:
        return self.reference.official[:0] if self.hold else self.reference.official

    @property
    def last_report(self) -> date | None:
        return date.fromordinal(self.rates.ends[-1]) if len(self.rates) else None

    @property
    def unit(self) -> str:
        return self.reference.unit or (self.summary.unit if self.summary else "")

    @property
    def unit_label(self) -> str:
        return self.series.measure.units.get(self.unit, "")

    @cached_property
    def fits(self) -> list[Fit]:
        if not (self.situation and self.model.uses_signals):
            return []
        return list(self.series.fits.filter(current=True).order_by("source"))

    @cached_property
    def periods(self) -> list[Period]:
        if own_fits := [fit for fit in self.fits if fit.model == self.model.name]:
            return windowed_training(self.series, own_fits)
        return running_training(self.reference.editions.known()) if self.situation else []

    @property
    def description(self) -> str:
        """The headline as plain text, for places that do not show which model is chosen."""
        if self.hold:
            return f"The figures for {self.region.name} are being held back."
        if self.situation is None:
            return f"There is no estimate for {self.region.name}."
        sentence = statement(self.situation)
        return sentence if self.is_best else f"{self.model.label}: {sentence}"

    def chart(self, name: str) -> Chart | None:
        if name == "estimates":
            chart = self._estimates_chart()
        elif name == "seasons":
            chart = seasons_chart(self.series, self.rates, self.estimates, self.situation, self.unit)
        else:
            return class_curves_chart(name, self.summary.class_curves) if self.summary else None
        if chart and not self.is_best:
            chart.model = self.model.label
        return chart

    def _estimates_chart(self) -> Chart | None:
        last_day = self.situation.now.day if self.situation else self.last_report
        if last_day is None:
            return None
        span = self.choices.span(last_day)
        weeks_of = self.region if self.choices.step == "weekly" else None
        points = estimated_points(
            self.estimates.filter(day__range=span), self.unit, weeks_of, latest=last_day
        )
        said = public_entries(self.series, self.model.name).filter(unit=self.unit, day__range=span)
        ahead = self.situation.later_weeks if self.situation else []
        has_levels = points and not self.reference.borrowed
        return EstimatesChart(
            measure=self.series.measure,
            unit_label=self.unit_label,
            points=points,
            published=as_published(said, points, weeks_of),
            official=official_points(self.rates, span),
            ahead=[week for week in ahead if span[0] <= week.week_end <= span[1]],
            periods=self.periods,
            notes=notes_on(self.region),
            seasons=season_levels(self.thresholds, self.region.seasons) if has_levels else [],
            detailed=self.choices.detail == "full",
        ).chart()
