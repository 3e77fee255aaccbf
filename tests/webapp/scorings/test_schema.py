import jsonschema


def test_answers_are_as_the_openapi_schema_says(api, trained, labelled, score, run_jobs):
    scoring = score(trained, labelled)
    explanation = api.post("/api/v1/explanations/", {"scoring": scoring["id"], "row": 0}).json()
    run_jobs()
    queued_scoring = api.post("/api/v1/scorings/", {"run": trained.pk, "dataset": labelled.pk}).json()
    queued_explanation = api.post("/api/v1/explanations/", {"scoring": scoring["id"], "row": 1}).json()
    document = api.get("/api/v1/schema/?format=json").json()
    asked = [
        ("scorings/", None),
        ("scorings/{id}/", scoring["id"]),
        ("scorings/{id}/", queued_scoring["id"]),
        ("scorings/{id}/alerts/", scoring["id"]),
        ("explanations/{id}/", explanation["id"]),
        ("explanations/{id}/", queued_explanation["id"]),
        ("runs/{id}/", scoring["evaluation"]),
        ("runs/{id}/report/", scoring["evaluation"]),
    ]

    for path, pk in asked:
        described = document["paths"][f"/api/v1/{path}"]["get"]["responses"]["200"]["content"]
        schema = described["application/json"]["schema"] | {"components": document["components"]}
        jsonschema.validate(api.get(f"/api/v1/{path.format(id=pk)}").json(), schema)
