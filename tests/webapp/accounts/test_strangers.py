import re

import pytest
from django.urls import URLResolver, get_resolver, resolve

OPEN_TO_ALL = {"accounts:sign_in", "accounts:link"}


def every_route(patterns, prefix="/"):
    for entry in patterns:
        route = prefix + str(entry.pattern).lstrip("^").rstrip("$")
        if isinstance(entry, URLResolver):
            yield from every_route(entry.url_patterns, route)
        else:
            yield route


def every_address():
    routes = every_route(get_resolver().url_patterns)
    addresses = [re.sub(r"\(\?P<.*?\)|<.*?>", "1", route) for route in routes]
    return [address for address in addresses if resolve(address).view_name not in OPEN_TO_ALL]


@pytest.mark.parametrize("method", ["GET", "POST", "PATCH", "DELETE"])
def test_a_stranger_is_turned_away_from_every_address(client, db, method):
    addresses = every_address()
    assert {"/", "/datasets/1/", "/api/v1/datasets/1/", "/api/v1/schema/"} <= set(addresses)
    for address in addresses:
        response = client.generic(method, address)
        sent_to_sign_in = response.status_code == 302 and response.url.startswith("/account/sign-in/")
        assert response.status_code == 401 or sent_to_sign_in, address


def test_a_poll_from_a_signed_out_page_reloads_that_page(client, db):
    response = client.get("/datasets/", headers={"HX-Request": "true"})
    assert (response.headers["HX-Refresh"], response.content) == ("true", b"")
