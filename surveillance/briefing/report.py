"""A briefing as a page, as a table and as plain text."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.db.models import QuerySet
from django.template.loader import render_to_string

from surveillance.briefing import messages
from surveillance.briefing.contents import Contents
from surveillance.briefing.pictures import maps_of, plot_of
from surveillance.briefing.table import Row, csv_of, tables_of
from surveillance.drawing.maps import Map
from surveillance.drawing.season_plot import SeasonPlot
from surveillance.models import Note, Series
from surveillance.queries.findings import Finding, findings
from surveillance.queries.public import is_simulated, notes_on, public_notes
from surveillance.situation import words

# In print, the pictures give up this much of their height to each finding.
TALLEST_PICTURE_MM = 88
FINDING_MM = 9
# With no more words than this, larger print still fits a Letter page.
SHORT_LETTERS = 2000
LETTERS_A_LINE = 110
# The week before, from its Sunday, on which a US week begins.
NOTES_SINCE = timedelta(8)


@dataclass
class Report:
    contents: Contents
    monday: date
    commentary: str = ""

    @cached_property
    def key_messages(self) -> list[str]:
        return messages.key_messages(self.contents)

    @cached_property
    def warnings(self) -> list[str]:
        return messages.warnings(self.contents)

    @cached_property
    def level_changes(self) -> dict[str, str]:
        return messages.level_changes(self.contents)

    @cached_property
    def findings(self) -> list[Finding]:
        contents = self.contents
        region = contents.lead.region if contents.lead else contents.region
        return findings(region, contents.day, contents.official_rates()) if region else []

    @property
    def has_levels(self) -> bool:
        return any(line.situation.level for line in self.contents.parts)

    @property
    def picture_mm(self) -> int:
        """The height of the chart and the map in print. They take the room that findings leave."""
        return TALLEST_PICTURE_MM - FINDING_MM * len(self.findings)

    @property
    def is_short(self) -> bool:
        """It leaves room on its page for larger print. A commentary's paragraph may cost a whole line."""
        return len(self.text()) + LETTERS_A_LINE * self.commentary.count("\n") <= SHORT_LETTERS

    @cached_property
    def plot(self) -> SeasonPlot | None:
        return plot_of(self.contents)

    @cached_property
    def maps(self) -> dict[str, Map]:
        return maps_of(self.contents)

    @property
    def tables(self) -> dict[str, list[Row]]:
        return tables_of(self.contents)

    @cached_property
    def notes(self) -> list[Note]:
        contents = self.contents
        from_above = notes_on(contents.region) if contents.region else []
        return [
            note
            for note in public_notes()
            if self.monday - NOTES_SINCE <= note.day <= contents.day
            and (contents.covers(note.region) or note in from_above)
        ]

    def series(self) -> QuerySet[Series]:
        """Those whose figures it shows."""
        mapped = {area.series for one in self.maps.values() for area in one.areas}
        contents = self.contents
        shown = [
            line for line in contents.everywhere if contents.covers(line.region) or line.series in mapped
        ]
        return Series.objects.filter(pk__in=[line.series.pk for line in shown])

    def html(self) -> str:
        context = {"report": self, "contents": self.contents, "simulated": is_simulated()}
        return render_to_string("briefing/report.html", context)

    def csv(self) -> str:
        return csv_of(self.contents)

    def text(self) -> str:
        lead = self.contents.lead
        points = [f"{lead.region}: {words.headline(lead.situation)}"] if lead else []
        points += [*self.key_messages, *self.warnings]
        points += [" ".join(words.outlook(lead.situation))] if lead else []
        points += [f"{finding.heading} {finding.sentence}" for finding in self.findings]
        points += [f"{title}: {names}." for title, names in self.level_changes.items()]
        listed = "".join(f"- {point}\n" for point in points if point)
        return f"{listed}\nCommentary\n{self.commentary}\n" if self.commentary else listed
