from webapp.jobs.models import Job, Queue
from workers.claim import claim, claim_next
from workers.threads import thread_count


def finish(attempt):
    with attempt.publishing():
        return attempt.job


def test_only_one_of_two_workers_gets_a_job(submit):
    pk = submit().pk
    seen_by_one, seen_by_other = Job.objects.get(pk=pk), Job.objects.get(pk=pk)
    assert claim(seen_by_one) is not None
    assert claim(seen_by_other) is None
    assert Job.objects.get(pk=pk).attempts == 1


def test_a_worker_takes_only_from_its_queue(submit):
    submit(queue=Queue.GPU)
    assert claim_next(Queue.CPU) is None


def test_users_take_turns_and_each_users_jobs_keep_their_order(submit, colleague):
    many = [submit() for _ in range(3)]
    late = [submit(owner=colleague) for _ in range(2)]
    order = [finish(claim_next(Queue.CPU)) for _ in range(5)]
    assert order == [many[0], late[0], many[1], late[1], many[2]]


def test_who_has_nothing_running_goes_first(submit, colleague):
    claim(submit())
    submit()
    finish(claim(submit(owner=colleague)))
    waiting = submit(owner=colleague)
    assert claim_next(Queue.CPU).job == waiting


def test_a_quick_job_shares_the_cores_with_what_is_running(submit, settings):
    settings.FLOWJURY_CORES = 8
    quick = claim(submit(queue=Queue.QUICK)).job
    assert thread_count(quick) == 8
    claim(submit())
    assert thread_count(quick) == 4
