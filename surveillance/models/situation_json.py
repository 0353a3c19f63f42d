"""How a situation is stored, in a summary and in the record."""

from functools import cache
from typing import TYPE_CHECKING

from surveillance.situation.facts import Situation

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@cache
def situation_json() -> "TypeAdapter[Situation]":
    # Imported here, as it would add a fifth to the start of every command.
    from pydantic import TypeAdapter

    return TypeAdapter(Situation)
