import pytest

from tests.installation import wait_for
from tests.workers.jobs.watching import has_ended, let_finish, process_of, reaches, result_of
from webapp.jobs.actions import cancel
from webapp.jobs.broker import wake
from webapp.jobs.models import Job, Kind, Queue

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module", autouse=True)
def workers(start_workers):
    start_workers()


def test_a_job_is_done_in_a_process_with_its_share_of_the_cores(submit):
    job = submit()
    reaches(job, "finished")
    assert result_of(job) == {"attempts": "1", "threads": "3"}
    assert "following finish" in job.read_log()
    wait_for(lambda: not job.checkpoint_folder.exists())


def test_repeated_messages_do_each_job_once(submit):
    jobs = [submit() for _ in range(3)]
    for _ in range(10):
        wake(Queue.CPU)
    for job in jobs:
        reaches(job, "finished")
    assert [result_of(job)["attempts"] for job in jobs] == ["1", "1", "1"]


def test_the_sweep_makes_up_for_a_lost_message(member):
    job = Job.objects.create(kind=Kind.RUN, queue=Queue.CPU, owner=member, live={"script": "finish"})
    reaches(job, "finished")


def test_a_quick_job_does_not_wait_behind_runs_and_a_cancel_kills_them(submit):
    runs = [submit("wait"), submit("wait")]
    processes = [process_of(run) for run in runs]
    reaches(submit(queue=Queue.QUICK), "finished")

    assert [cancel(run) for run in runs] == [True, True]
    wait_for(lambda: all(map(has_ended, processes)))
    reaches(runs[0], "cancelled")
    assert not runs[0].checkpoint_folder.exists()
    assert not runs[0].result_folder.exists()


def test_a_killed_job_goes_on_from_its_checkpoint(submit):
    job = submit("wait")
    process_of(job).kill()
    process_of(job, attempt=2)
    let_finish(job)
    assert result_of(job)["attempts"] == "12"
    wait_for(lambda: [folder.name for folder in job.folder.glob("attempt-*")] == ["attempt-2"])


def test_a_job_that_keeps_dying_is_given_up(submit):
    job = submit("die")
    reaches(job, "failed")
    assert job.reason == "Its process ended abruptly (Terminated). It was given up after attempt 2."


def test_a_refusal_is_the_reason_and_is_not_tried_again(submit):
    job = submit("refuse")
    reaches(job, "failed")
    assert (job.reason, job.attempts) == ("The loss is not finite.", 1)


def test_a_deleted_job_is_stopped_and_leaves_no_files(submit):
    job = submit("wait")
    process = process_of(job)
    Job.objects.filter(pk=job.pk).delete()
    wait_for(lambda: has_ended(process) and not job.folder.exists())
