from datetime import timedelta

import pytest
from django.utils import timezone

from webapp.jobs.actions import cancel
from webapp.jobs.models import Job, Queue
from workers.attempt import AttemptOverError
from workers.claim import claim, claim_next
from workers.handlers import UNEXPECTED, handle
from workers.sweep import sweep


def let_leases_lapse():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    sweep()


def test_progress_and_the_live_curve_are_saved(submit):
    claim(submit()).report(0.5, "Epoch 2", {"loss": [1.0, 0.5]})
    job = Job.objects.get()
    assert (job.progress, job.message, job.live) == (0.5, "Epoch 2", {"loss": [1.0, 0.5]})


def test_an_attempt_that_lost_its_lease_can_change_nothing(submit):
    stale = claim(submit())
    let_leases_lapse()
    fresh = claim_next(Queue.CPU)
    assert stale.folder != fresh.folder

    with pytest.raises(AttemptOverError), stale.publishing():
        pytest.fail("the result was published")
    with pytest.raises(AttemptOverError):
        stale.report(0.9)
    stale.fail("Too late")
    assert Job.objects.get().state == "running"


def test_a_cancelled_job_publishes_nothing(submit):
    attempt = claim(submit())
    cancel(Job.objects.get())
    with pytest.raises(AttemptOverError), attempt.publishing():
        pytest.fail("the result was published")


def test_a_finished_job_never_changes(submit):
    attempt = claim(submit())
    with attempt.publishing():
        pass
    attempt.fail("No")
    attempt.retry("No")
    let_leases_lapse()
    assert not cancel(attempt.job)
    assert Job.objects.get().state == "finished"


def test_a_result_that_cannot_be_saved_does_not_finish_the_job(submit):
    attempt = claim(submit())
    with pytest.raises(ZeroDivisionError), attempt.publishing():
        raise ZeroDivisionError
    assert Job.objects.get().state == "running"


def test_only_claims_count_towards_the_retry_limit(submit):
    submit()
    for _ in range(5):
        let_leases_lapse()
    for state in ["queued", "queued", "failed"]:
        claim_next(Queue.CPU)
        let_leases_lapse()
        assert Job.objects.get().state == state
    assert Job.objects.get().reason == "Its worker stopped answering. It was given up after attempt 3."


def test_the_sweep_leaves_a_live_lease_alone(submit):
    claim(submit())
    sweep()
    assert Job.objects.get().state == "running"


def test_a_bug_gives_a_plain_reason_and_its_traceback_is_logged(submit, settings, caplog):
    settings.JOB_HANDLERS = {"run": "builtins.len"}
    handle(claim(submit()))
    assert Job.objects.get().reason == UNEXPECTED
    assert "TypeError" in caplog.text
