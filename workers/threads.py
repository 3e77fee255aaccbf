"""A job's share of the cores. More threads than cores make training several times slower."""

from django.conf import settings

from webapp.jobs.models import Job, Queue, State

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")


def thread_count(job: Job) -> int:
    if job.queue == Queue.QUICK:
        beside = Job.objects.filter(state=State.RUNNING, worker=job.worker).exclude(pk=job.pk)
        sharing = beside.count() + 1
    else:
        # Not by what else happens to be running: a seed repeats its result only on as many threads.
        sharing = settings.FLOWJURY_RUNS_AT_ONCE
    return max(1, settings.FLOWJURY_CORES // sharing)


def thread_environment(job: Job) -> dict[str, str]:
    return dict.fromkeys(THREAD_VARIABLES, str(thread_count(job)))
