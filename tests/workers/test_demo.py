from workers.demo import queue_demo


def test_the_demo_is_queued_and_shows_on_the_home_page_as_synthetic(member, pages):
    experiment = queue_demo(member)

    detectors = {run.variant.detector for run in experiment.runs.all()}
    assert detectors == {"context-boost", "stegcn", "xgboost", "majority", "host-lookup"}
    assert (experiment.state, experiment.plan.synthetic) == ("queued", "yes")
    assert f'href="{experiment.get_absolute_url()}"' in pages.get("/").text
