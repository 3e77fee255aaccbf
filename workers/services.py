"""Keeping the web server and the workers running, and sweeping, until told to stop."""

import logging
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings
from django.db import close_old_connections

from webapp.jobs.models import Queue
from workers.children.lifeline import kill_child, start_child
from workers.supervisor import ends_within
from workers.sweep import sweep

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
STOPPING_SECONDS = 15


@dataclass
class Service:
    name: str
    module: str
    argument: object
    descriptors: Sequence[int] = ()
    process: subprocess.Popen = field(init=False)

    def start(self) -> None:
        self.process = start_child(self.module, self.argument, pass_fds=self.descriptors)

    def revive(self) -> None:
        if self.process.poll() is not None:
            logger.warning(
                "The %s ended with code %d. Starting it again.", self.name, self.process.returncode
            )
            kill_child(self.process)
            self.start()


def web_service(listener: socket.socket) -> Service:
    return Service("web server", "web", listener.fileno(), descriptors=[listener.fileno()])


def worker_services(queue: str) -> list[Service]:
    """A worker for each job that may run at once."""
    queues = [Queue.QUICK, *[Queue.CPU] * settings.FLOWJURY_RUNS_AT_ONCE] if queue == Queue.CPU else [queue]
    return [Service(f"{name} worker", "worker", name) for name in queues]


@contextmanager
def running(services: list[Service]) -> Iterator[None]:
    """Ctrl-C, SIGTERM or a closed terminal ends the block quietly, and the services with it."""
    stop_signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    for service in services:
        service.start()
    try:
        for number in stop_signals:
            # `nohup` asks for SIGHUP to be ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, signal.default_int_handler)
        yield
    except KeyboardInterrupt:
        pass
    finally:
        for number in stop_signals:
            signal.signal(number, signal.SIG_IGN)
        stop(services)


def stop(services: list[Service]) -> None:
    for service in services:
        service.process.terminate()
    for service in services:
        ends_within(service.process, STOPPING_SECONDS)
        kill_child(service.process)


def look_after(services: list[Service]) -> None:
    while True:
        for service in services:
            service.revive()
        try:
            sweep()
        except Exception:
            logger.exception("The sweep failed, and will be tried again")
            close_old_connections()
        time.sleep(ROUND_SECONDS)
