"""Calling a job's handler, which `JOB_HANDLERS` names, and what becomes of its errors.

A handler takes an `Attempt`, writes under its folder, and ends in `with attempt.publishing():`.
"""

import errno
import logging

from django.conf import settings
from django.utils.module_loading import import_string

from detectors.errors import FlowjuryError
from workers.attempt import Attempt

logger = logging.getLogger(__name__)

UNEXPECTED = "Flowjury met an error that it did not expect. The log has the details."


def handle(attempt: Attempt) -> None:
    try:
        attempt.make_folders()
        import_string(settings.JOB_HANDLERS[attempt.job.kind])(attempt)
    except FlowjuryError as error:
        logger.error("%s", error)
        attempt.fail(str(error))
    except Exception as error:
        if attempt.held.exists():
            logger.exception("Unexpected error")
            attempt.fail(plain_reason(error))
        else:
            # A cancel removes the attempt's folder, so any error may be the first sign of one.
            logger.info("Stopped by %s: the job is no longer this attempt's.", type(error).__name__)


def plain_reason(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The worker's disk is full."
    return UNEXPECTED
