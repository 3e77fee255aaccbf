"""How much each feature added to one verdict."""

from pydantic import BaseModel


class Attribution(BaseModel):
    """Of the likeliest class. `baseline` and the contributions add up to `total`."""

    method: str
    scale: str
    """What the numbers are, such as "log-odds"."""
    baseline: float
    total: float
    contributions: dict[str, float]
    derived_values: dict[str, float | None] = {}
    """The values of any features that the detector computes itself."""
