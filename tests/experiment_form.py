"""Sending the experiment form as a browser would."""

UNTOUCHED = {
    "preset": "tuned",
    "seeds": "0, 1",
    "labels": "families",
    "features": "flow",
    "split": "auto",
    "validation_share": "0.1",
    "test_share": "0.2",
}


def send(pages, dataset, address="/experiments/new/", **changes):
    return pages.post(f"{address}?dataset={dataset.pk}", UNTOUCHED | changes)


def preview(pages, dataset, **changes):
    return send(pages, dataset, "/experiments/new/preview/", **changes).text
