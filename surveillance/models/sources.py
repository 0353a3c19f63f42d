from django.db import models

from surveillance.errors import Refusal

MAX_NAME = 60


class SourceManager(models.Manager["Source"]):
    def of_kind(self, name: str, kind: "Source.Kind") -> "Source":
        """The source with this name, unsaved if it is new. One of another kind is refused."""
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME or not name.isprintable():
            raise Refusal(f"A source's name must have 1 to {MAX_NAME} printable characters.")
        source = self.filter(name__iexact=name).first() or Source(name=name, kind=kind)
        if source.kind != kind:
            raise Refusal(
                f"The source {source.name!r} holds {source.get_kind_display()}, not {kind.label}. "
                "Use another source name."
            )
        return source


class Source(models.Model):
    class Kind(models.TextChoices):
        SAMPLE = "sample", "a sample of all posts"
        FILTERED = "filtered", "posts filtered by keyword"
        TABLE = "table", "a count table"

    name = models.CharField(max_length=MAX_NAME, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    # A count table's columns. Only ever appended to, as its rows refer to them by position.
    terms = models.JSONField(default=list, editable=False)
    weekly = models.BooleanField(null=True, editable=False)

    objects = SourceManager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def delete_if_empty(self) -> None:
        """Frees its name, for when a file was imported as the wrong kind. Call it as the sole writer."""
        users = (self.dailycount_set, self.signalrow_set, self.run_set.filter(finished_at=None))
        if not (hasattr(self, "collector") or any(rows.exists() for rows in users)):
            self.run_set.update(source=None)
            self.delete()
