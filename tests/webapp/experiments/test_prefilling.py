import pytest

from detectors.catalog import CATALOG
from detectors.protocol.options import Protocol
from tests.experiments import add_dataset, queue, run_of
from webapp.experiments.models import Experiment
from webapp.experiments.options_form import OptionsForm
from webapp.experiments.paper_tables import TEMPLATES


def send_as_filled_in(pages, dataset, query):
    form = pages.get(f"/experiments/new/?dataset={dataset.pk}&{query}").context["form"]
    pages.post(f"/experiments/new/?dataset={dataset.pk}", dict(form.data.lists()))
    return Experiment.objects.first()


def order(api, dataset, **fields):
    return api.post("/api/v1/experiments/", {"dataset": dataset.pk, **fields})


def detectors_of(experiment):
    return {run.variant.detector for run in experiment.requested_runs}


def test_every_papers_detector_has_a_template(api):
    names = [template["name"] for template in api.get("/api/v1/templates/").json()["results"]]

    assert sorted(names) == sorted(name for name, spec in CATALOG.items() if spec.kind == "paper")


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_a_template_is_the_same_by_form_and_by_api(api, pages, dataset, template):
    by_api = Experiment.objects.get(pk=order(api, dataset, template=template.name).json()["id"])

    by_form = send_as_filled_in(pages, dataset, f"template={template.name}")

    assert by_form != by_api
    assert detectors_of(by_form) == detectors_of(by_api) == {template.name, *template.baselines}
    assert by_form.protocol == by_api.protocol == Protocol(**template.protocol)


def test_what_an_order_sets_stands_over_its_template(api, dataset, member):
    order(api, dataset, template="propagation-gnn", protocol={"split": "auto"}, options={"depth": 6})
    experiment = Experiment.objects.get()
    tested_apart = order(api, dataset, template="stegcn", test_dataset=add_dataset(member, seed=1).pk)

    assert (experiment.protocol.split, experiment.protocol.labels) == ("auto", "binary")
    assert experiment.requested_runs[0].variant.options["depth"] == 6
    assert tested_apart.json()["plan"]["split"]["kind"] == "given"


@pytest.mark.parametrize(
    "fields",
    [
        {"template": "oracle"},
        {"template": "cw-rnn", "ablation": "cw-rnn"},
        {"template": "propagation-gnn", "protocol": {"test_share": 0.75}},
    ],
)
def test_a_template_that_cannot_be_followed_is_refused(api, dataset, fields):
    assert order(api, dataset, **fields).status_code == 400


@pytest.mark.parametrize("spec", CATALOG.values(), ids=CATALOG)
def test_any_options_come_back_from_the_fields_unchanged(spec):
    for start, goal in [("tuned", "paper"), ("paper", "tuned")]:
        typed = OptionsForm(spec).typed(start, spec.resolve(goal).model_dump(mode="json"))
        form = OptionsForm(spec, typed)

        assert form.is_valid()
        assert spec.resolve(start, form.changes()) == spec.resolve(goal)


@pytest.mark.parametrize(
    "protocol", [{"labels": {"Benign": "Calm", "Scan": "Scan"}, "exclude": ["gap"]}, None]
)
def test_a_clone_sent_untouched_repeats_its_run(pages, dataset, member, protocol):
    setting = {"protocol": protocol}
    if protocol is None:
        setting = {"protocol": {"split": "given"}, "test_dataset": add_dataset(member, seed=1).pk}
    variant = {"detector": "stegcn", "preset": "paper", "options": {"gru": False, "scales": [2, 6]}}
    original = queue(dataset, variants=[variant], seeds=[3, 7], **setting)
    run = run_of(original, "STEGCN", seed=7)

    clone = send_as_filled_in(pages, dataset, f"clone={run.pk}")

    [copy] = clone.requested_runs
    assert (copy.seed, copy.variant.preset, copy.variant.options) == (7, "paper", run.variant.options)
    assert (clone.protocol, clone.test_dataset) == (original.protocol, original.test_dataset)


def test_what_the_form_cannot_repeat_is_not_found(pages, dataset):
    control, continued = (run_of(queue(dataset), name) for name in ("Majority", "XGBoost"))
    continued.parent = control
    continued.save()

    for query in ("template=oracle", "clone=first", f"clone={control.pk}", f"clone={continued.pk}"):
        assert pages.get(f"/experiments/new/?dataset={dataset.pk}&{query}").status_code == 404
