"""The statistics: from counts and official rates to estimates. Days are `date.toordinal()` numbers."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from surveillance.nowcast.bolasso import Bolasso

__all__ = ["Bolasso"]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to load, which only its users should pay.
    if name == "Bolasso":
        from surveillance.nowcast.bolasso import Bolasso

        return Bolasso
    raise AttributeError(name)
