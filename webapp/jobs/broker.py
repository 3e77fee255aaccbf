"""Waking workers."""

import logging

from kombu.exceptions import KombuError

from webapp.celery import WORK_TASK, app

logger = logging.getLogger(__name__)

# Idle workers read messages at once. When this many lie unread, all are busy, and look again when done.
ENOUGH_MESSAGES = 16


def wake(queue: str) -> None:
    """Ask one worker to look at a queue. If the message is lost, the sweep sends another."""
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            if connection.default_channel.queue_declare(queue).message_count < ENOUGH_MESSAGES:
                app.send_task(WORK_TASK, args=[queue], queue=queue, connection=connection)
    except (KombuError, OSError) as error:
        logger.warning("The broker cannot be reached, so jobs will wait: %s", error)
