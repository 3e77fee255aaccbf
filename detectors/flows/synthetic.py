"""Generates a capture of a small office under attack, for the demo and for tests. None of it is real traffic.

Each attack borrows the shape of a benign service, so no single flow gives it away for certain. Beacons
borrow it exactly: only what their host did before and after sets them apart.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl

from detectors.arrays import Floats
from detectors.flows.columns import BENIGN

START = datetime(2024, 3, 4)
HOUR = 3600
SPAN = 48 * HOUR
DEFAULT_FLOWS = 30_000
FLOWS_PER_WORKSTATION = 1000


@dataclass(frozen=True)
class Service:
    """The typical flow of a service. Sizes and durations scatter log-normally around it."""

    port: int
    protocol: str
    seconds: float
    sent: float
    received: float
    scatter: float = 0.8
    refused: float = 0.03


DNS = Service(53, "udp", 0.02, 70, 160, scatter=0.3, refused=0.01)
WEB = Service(443, "tcp", 1.5, 1500, 20_000, scatter=1.2)
UPDATE_CHECK = Service(443, "tcp", 0.3, 600, 900, scatter=0.3)
MAIL = Service(993, "tcp", 4, 900, 6000)
FILES = Service(445, "tcp", 12, 40_000, 90_000, scatter=1.4)
SSH = Service(22, "tcp", 6, 2800, 3800)
CLOCK = Service(123, "udp", 0.01, 76, 76, scatter=0.05, refused=0)
OFFICE_MIX = {DNS: 0.3, WEB: 0.38, UPDATE_CHECK: 0.08, MAIL: 0.09, FILES: 0.07, SSH: 0.04, CLOCK: 0.04}


def write_capture(path: Path, flows: int = DEFAULT_FLOWS, seed: int = 0) -> None:
    generate_capture(flows, seed).write_csv(path, float_precision=6)


def generate_capture(flows: int = DEFAULT_FLOWS, seed: int = 0) -> pl.DataFrame:
    office = _Office(np.random.default_rng(seed), workstations=max(flows // FLOWS_PER_WORKSTATION, 8))
    attacks = pl.concat(
        [
            office.scans(round(flows * 0.05)),
            office.floods(round(flows * 0.08)),
            office.brute_force(round(flows * 0.03)),
            office.beacons(round(flows * 0.03)),
            office.exfiltration(round(flows * 0.005)),
        ]
    )
    return pl.concat([office.work(flows - attacks.height), attacks]).sort("time", maintain_order=True)


class _Office:
    EPISODES = 24
    """Of each attack, spread over the capture so that a split by time has some in every part."""

    def __init__(self, random: np.random.Generator, workstations: int) -> None:
        self.random = random
        self.workstations = np.array(
            [f"10.{1 + n // 62_500}.{n // 250 % 250}.{n % 250 + 1}" for n in range(workstations)]
        )
        self.servers = np.array([f"10.0.0.{n}" for n in range(1, 7)])
        # Ranges that are reserved for documentation, and so belong to nobody.
        self.websites = np.array([f"198.51.100.{n}" for n in range(1, 200)])
        self.strangers = np.array([f"203.0.113.{n}" for n in range(1, 250)])

    def work(self, count: int) -> pl.DataFrame:
        """Short bursts of mixed traffic, mostly in office hours."""
        bursts = count // 6 + 1
        hours = np.arange(SPAN // HOUR)
        rhythm = 0.15 + np.exp(-(((hours % 24 - 13) / 4) ** 2))
        starts = (
            self.random.choice(hours, bursts, p=rhythm / rhythm.sum()) + self.random.random(bursts)
        ) * HOUR
        burst = self.random.integers(bursts, size=count)
        times = starts[burst] + self.random.exponential(8, count)
        sources = self.random.choice(self.workstations, bursts)[burst]
        kinds = self.random.choice(len(OFFICE_MIX), count, p=list(OFFICE_MIX.values()))
        parts = []
        for kind, service in enumerate(OFFICE_MIX):
            chosen = kinds == kind
            targets = self.random.choice(self.websites if service.port == 443 else self.servers, chosen.sum())
            parts.append(self._flows(BENIGN, service, times[chosen], sources[chosen], targets))
        return pl.concat(parts)

    def scans(self, count: int) -> pl.DataFrame:
        probe = replace(WEB, seconds=0.05, sent=180, received=120, scatter=0.4, refused=0.85)
        flows = self._episodes("Scan", probe, count, 0.3, self.workstations, self.servers)
        return flows.with_columns(dst_port=self.random.integers(1, 1024, count))

    def floods(self, count: int) -> pl.DataFrame:
        request = replace(WEB, seconds=1, sent=700, received=4000, scatter=0.6, refused=0.2)
        return self._episodes("Flood", request, count, 0.1, self.strangers, self.servers)

    def brute_force(self, count: int) -> pl.DataFrame:
        attempt = replace(SSH, seconds=3, sent=2200, received=3000, scatter=0.3)
        return self._episodes("Brute force", attempt, count, 4, self.strangers, self.servers)

    def beacons(self, count: int) -> pl.DataFrame:
        return self._episodes("Beaconing", UPDATE_CHECK, count, 20, self.workstations, self.websites)

    def exfiltration(self, count: int) -> pl.DataFrame:
        upload = replace(WEB, seconds=30, sent=400_000, received=12_000, scatter=0.9)
        return self._episodes("Exfiltration", upload, count, 40, self.workstations, self.websites)

    def _episodes(
        self, label: str, service: Service, count: int, gap: float, sources: np.ndarray, targets: np.ndarray
    ) -> pl.DataFrame:
        """Runs of flows from one host to another, about `gap` seconds apart."""
        step, episode = np.divmod(np.arange(count), self.EPISODES)
        starts = (np.arange(self.EPISODES) + self.random.random(self.EPISODES)) * SPAN / self.EPISODES
        times = starts[episode] + gap * (step + self.random.normal(0, 0.1, count))
        source, target = (self.random.choice(hosts, self.EPISODES)[episode] for hosts in (sources, targets))
        return self._flows(label, service, times, source, target)

    def _flows(
        self, label: str, service: Service, times: Floats, sources: np.ndarray, targets: np.ndarray
    ) -> pl.DataFrame:
        count = len(times)
        refused = self.random.random(count) < service.refused
        size = self.random.lognormal(0, service.scatter, count)

        def around(typical: float, if_refused: float) -> Floats:
            return np.where(refused, if_refused, typical * size) * self.random.lognormal(
                0, service.scatter / 2, count
            )

        sent, received = around(service.sent, 60), around(service.received, 0)
        return pl.DataFrame(
            {
                "time": np.datetime64(START, "us") + (times * 1e6).astype("timedelta64[us]"),
                "src_ip": pl.Series(sources, dtype=pl.String),
                "src_port": self.random.integers(32_768, 61_000, count),
                "dst_ip": pl.Series(targets, dtype=pl.String),
                "dst_port": np.full(count, service.port),
                "protocol": pl.repeat(service.protocol, count, eager=True),
                "duration": around(service.seconds, 0.002),
                "src_packets": np.ceil(sent / 500 + received / 3000).astype(int),
                "dst_packets": np.ceil(received / 1100).astype(int),
                "src_bytes": np.ceil(sent).astype(int),
                "dst_bytes": np.ceil(received).astype(int),
                "state": pl.Series(np.where(refused, "refused", "closed"), dtype=pl.String),
                "label": pl.repeat(label, count, eager=True),
            }
        )
