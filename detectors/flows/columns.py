"""The columns that every flow table has, whatever its format. They are null where a format has no such thing.

The "@" keeps them apart from the features, which keep their names from the file.
"""

from typing import Final

FILE: Final = "@file"  # UInt32: position in `Manifest.files`
TIME: Final = "@time"  # Datetime("us"): the flow's start; null where missing or impossible
SOURCE: Final = "@source"  # String
DESTINATION: Final = "@destination"  # String
SOURCE_PORT: Final = "@source_port"  # Int32
DESTINATION_PORT: Final = "@destination_port"  # Int32
PROTOCOL: Final = "@protocol"  # String, in lower case: "tcp", never "6"
LABEL: Final = "@label"  # String: the fine label; null where missing

DURATION: Final = "@duration"  # Float64, in seconds
PACKETS: Final = "@packets"  # Float64, both ways together
SOURCE_BYTES: Final = "@source_bytes"  # Float64
DESTINATION_BYTES: Final = "@destination_bytes"  # Float64

PORTABLE_NUMERIC: Final = (DURATION, PACKETS, SOURCE_BYTES, DESTINATION_BYTES)

PLAIN_NAMES: Final = {
    "time": TIME,
    "source": SOURCE,
    "destination": DESTINATION,
    "source_port": SOURCE_PORT,
    "destination_port": DESTINATION_PORT,
    "protocol": PROTOCOL,
    "label": LABEL,
}
"""What says which flow this is, under the names that reports and downloads use."""

BENIGN: Final = "Benign"
