"""Waking workers."""

import logging

from kombu.exceptions import KombuError

from webapp.celery import WORK_TASK, app

logger = logging.getLogger(__name__)


def wake(queue: str) -> None:
    """Ask one worker to look at a queue. If the message is lost, the sweep sends another."""
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(WORK_TASK, args=[queue], queue=queue, connection=connection)
    except (KombuError, OSError) as error:
        logger.warning("The broker cannot be reached, so jobs will wait: %s", error)
