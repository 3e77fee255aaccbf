import polars as pl

from tests.scorings import add_changed, table_of
from webapp.experiments.models import Experiment


def with_a_second_attack(flows):
    """Half of Flood's flows are as large as a scan's, and half look benign."""
    is_flood = (pl.row_index() % 40).is_in([0, 1])
    return flows.with_columns(label=pl.when(is_flood).then(pl.lit("Flood")).otherwise("label"))


def test_the_comparison_says_how_much_of_a_held_out_attack_is_flagged(api, pages, member, run_jobs):
    dataset = add_changed(member, "Two attacks", with_a_second_attack)
    address = f"/experiments/new/?dataset={dataset.pk}"
    assert '<option value="Flood">' in pages.get(address).text
    protocol = {"labels": "families", "features": "flow", "split": "time", "hold_out": "Flood"}
    shares = {"validation_share": 0.1, "test_share": 0.2}
    training = {"detectors": "xgboost", "xgboost-rounds": "5", "preset": "tuned", "seeds": "0"}

    pages.post(address, protocol | shares | training)
    run_jobs()

    experiment = Experiment.objects.get()
    comparison = f"/api/v1/experiments/{experiment.pk}/comparison/"
    flagged = {row["detector"]: row["unseen"]["Flood"]["mean"] for row in api.get(comparison).json()["rows"]}
    assert (flagged["xgboost"], flagged["majority"]) == (0.5, 0)
    assert api.get(f"/api/v1/runs/{experiment.requested_runs[0].pk}/").json()["unseen"] == {"Flood": 0.5}
    assert "Unseen Flood flagged" in pages.get(experiment.get_absolute_url(), {"part": "all"}).text
    exported = table_of(api.get(comparison, {"format": "csv"})).filter(Detector="xgboost")
    assert exported.select(pl.selectors.contains("Flood")).row(0)[0] == 0.5
