from django.utils import timezone

from tests.conftest import PASSWORD
from webapp.accounts.models import SignInLink

NEW_PASSWORD = {"new_password1": "another password", "new_password2": "another password"}


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def test_a_password_signs_in(client, member):
    client.post("/account/sign-in/", {"username": "member", "password": "wrong"})
    assert not is_signed_in(client)
    client.post("/account/sign-in/", {"username": "member", "password": PASSWORD})
    assert is_signed_in(client)


def test_a_link_works_once(client, member):
    link = SignInLink.issue(member)
    client.get(link)
    assert is_signed_in(client)
    client.post("/account/sign-out/")
    assert "has been used" in client.get(link, follow=True).text
    assert not is_signed_in(client)


def test_a_link_that_is_replaced_or_expired_does_not_work(client, member):
    replaced, latest = SignInLink.issue(member), SignInLink.issue(member)
    client.get(replaced)
    SignInLink.objects.update(expires_at=timezone.now())
    client.get(latest)
    assert not is_signed_in(client)


def test_a_first_password_needs_no_old_one(client_of, member):
    member.set_unusable_password()
    member.save()
    client = client_of(member)
    client.post("/account/password/", NEW_PASSWORD)
    member.refresh_from_db()
    assert member.check_password("another password")
    assert is_signed_in(client)


def test_changing_a_password_needs_the_old_one(pages, member):
    pages.post("/account/password/", NEW_PASSWORD)
    member.refresh_from_db()
    assert member.check_password(PASSWORD)
