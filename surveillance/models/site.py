import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction

SIMULATED_LABEL = "simulated data"


def new_hash_key() -> str:
    return secrets.token_hex(32)


class Site(models.Model):
    """The one row of facts about the whole site."""

    # Not SECRET_KEY: that can be rotated, and then every stored post would look new.
    hash_key = models.CharField(max_length=64, default=new_hash_key)
    simulated = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "This site"

    @classmethod
    def is_simulated(cls) -> bool:
        return cls.objects.filter(simulated=True).exists()


@contextmanager
def sole_writer() -> Iterator[None]:
    """A transaction that waits for others of its kind, so that what it reads stays true until it commits."""
    with transaction.atomic():
        Site.objects.select_for_update().get()
        yield
