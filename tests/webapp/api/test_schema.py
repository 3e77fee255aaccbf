import re

from django.core.management import call_command


def test_the_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_the_docs_need_no_other_site(pages):
    page = pages.get("/api/v1/docs/").text
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert addresses
    assert all(address.startswith("/") and not address.startswith("//") for address in addresses)


def test_a_list_comes_a_page_at_a_time(api):
    assert api.get("/api/v1/datasets/").json() == {"count": 0, "next": None, "previous": None, "results": []}
