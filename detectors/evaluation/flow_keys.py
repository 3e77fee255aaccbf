"""What tells a reader which flow a report is speaking of."""

from datetime import datetime

from pydantic import BaseModel


class FlowKeys(BaseModel):
    """Its row, and the columns of `PLAIN_NAMES`."""

    row: int
    time: datetime | None
    source: str | None
    destination: str | None
    source_port: int | None
    destination_port: int | None
    protocol: str | None
    label: str | None
    """Its fine label, for the reader. The model saw none."""
