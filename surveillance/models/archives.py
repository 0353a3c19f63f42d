"""Uploaded archives wait in the database, because workers share no disk. Each row goes once it is read."""

from django.db import models

from surveillance.models.runs import Run


class PostImport(Run):
    """The runs that imported posts, as the admin lists them."""

    class Meta:
        proxy = True
        verbose_name = "import of posts"
        verbose_name_plural = "imports of posts"


class Archive(models.Model):
    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    parts_made = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Archive {self.pk}"


class ArchivePiece(models.Model):
    """A stretch of one of the archive's files, as it was given."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="pieces")
    file = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Piece of {self.file}"


class ArchivePart(models.Model):
    """Whole records, for one task to import."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="parts")
    heading = models.JSONField(help_text="The fields of the part but its content.")
    content = models.BinaryField(help_text="Compressed.")

    def __str__(self) -> str:
        return f"Part {self.pk}"
