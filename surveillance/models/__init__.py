"""Tables and their queries."""

from surveillance.models.counts import DailyCount, SignalRow
from surveillance.models.markers import Finding, Marker
from surveillance.models.posts import Post
from surveillance.models.rates import OfficialRate, Report
from surveillance.models.regions import Location, Region
from surveillance.models.results import Estimate, Fit, Forecast, PendingChange, Scorecard, Summary
from surveillance.models.runs import Run
from surveillance.models.site import Site
from surveillance.models.sources import Source
from surveillance.models.thresholds import Threshold

__all__ = [
    "DailyCount",
    "Estimate",
    "Finding",
    "Fit",
    "Forecast",
    "Location",
    "Marker",
    "OfficialRate",
    "PendingChange",
    "Post",
    "Region",
    "Report",
    "Run",
    "Scorecard",
    "SignalRow",
    "Site",
    "Source",
    "Summary",
    "Threshold",
]
