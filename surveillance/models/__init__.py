"""Tables and their queries."""

from surveillance.models.classifiers import LabelFile, PostLabel, TrainedClassifier
from surveillance.models.corrections import Hold, Retraction
from surveillance.models.counts import DailyCount, SignalRow
from surveillance.models.feeds import Feed
from surveillance.models.markers import Finding, Marker
from surveillance.models.posts import Post
from surveillance.models.rates import OfficialRate
from surveillance.models.regions import Location, Region
from surveillance.models.reports import Report
from surveillance.models.results import Estimate, Fit, Forecast, PendingChange, Scorecard, Summary
from surveillance.models.runs import Run
from surveillance.models.site import Site
from surveillance.models.sources import Source
from surveillance.models.thresholds import Threshold

__all__ = [
    "DailyCount",
    "Estimate",
    "Feed",
    "Finding",
    "Fit",
    "Forecast",
    "Hold",
    "LabelFile",
    "Location",
    "Marker",
    "OfficialRate",
    "PendingChange",
    "Post",
    "PostLabel",
    "Region",
    "Report",
    "Retraction",
    "Run",
    "Scorecard",
    "SignalRow",
    "Site",
    "Source",
    "Summary",
    "Threshold",
    "TrainedClassifier",
]
