import jsonschema

from tests.experiments import queue, run_of


def test_answers_are_as_the_openapi_schema_says(api, dataset, run_jobs):
    finished = queue(dataset, seeds=[0, 1])
    run_jobs()
    queue(dataset)
    finished.tags.create(name="paper")
    finished.reviews.create(reviewer=dataset.owner, mark="approved")
    finished.comments.create(author=dataset.owner, text="Sound")
    document = api.get("/api/v1/schema/?format=json").json()
    run = run_of(finished, "XGBoost").pk
    ids = {
        "detectors/": None,
        "experiments/": None,
        "experiments/{id}/": finished.pk,
        "experiments/{id}/comparison/": finished.pk,
        "experiments/{id}/comments/": finished.pk,
        "templates/": None,
        "runs/": None,
        "runs/{id}/": run,
        "runs/{id}/report/": run,
    }

    for path, pk in ids.items():
        described = document["paths"][f"/api/v1/{path}"]["get"]["responses"]["200"]["content"]
        schema = described["application/json"]["schema"] | {"components": document["components"]}
        jsonschema.validate(api.get(f"/api/v1/{path.format(id=pk)}").json(), schema)
