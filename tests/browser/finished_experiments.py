"""Puts experiments that have already ended into a running server's home, so that nothing trains."""

from django.db import transaction

from tests.experiments import add_dataset, finish, queue
from webapp.accounts.models import User
from webapp.experiments.curve import Curve
from webapp.jobs.models import Job

MISSED = {"stegcn": 15, "xgboost": 0, "majority": 20, "host-lookup": 20}


def add_finished_experiments(attack):
    """Prints the ids of the dataset, a comparison, an ablation, a sweep, and one on another split."""
    dataset = add_dataset(User.objects.get(username="admin"), "Compared", attack=attack)
    two = [{"detector": "stegcn"}, {"detector": "xgboost"}]
    orders = [
        {"variants": two, "seeds": [0, 1, 2]},
        {"ablation": "ms-bigru", "seeds": [0, 1]},
        {"variants": [{"detector": "xgboost", "grid": {"rounds": [5, 10]}}]},
        {"variants": two, "protocol": {"split": "random"}},
    ]
    # In one transaction, so that the server's workers never see a run that is queued.
    with transaction.atomic():
        experiments = [queue(dataset, **order) for order in orders]
        for run in (run for experiment in experiments for run in experiment.runs.all()):
            finish(run, MISSED.get(run.variant.detector, 5) + run.seed, model_bytes=1000)
            curve = Curve(epoch=[1, 2], validation_macro_f1=[0.5, 0.9 - run.seed / 10])
            Job.objects.filter(pk=run.job_id).update(live=curve.model_dump())
    print(dataset.pk, *(experiment.pk for experiment in experiments))
