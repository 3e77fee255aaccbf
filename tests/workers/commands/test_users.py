from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from webapp.accounts.models import User


def output_of(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_token_prints_a_working_token_and_nothing_else(member, client):
    (token,) = output_of("token", "member").splitlines()
    assert client.get("/api/v1/datasets/", headers={"Authorization": f"Token {token}"}).status_code == 200


def test_token_refuses_an_unknown_user(db):
    with pytest.raises(CommandError, match="no user “nobody”"):
        output_of("token", "nobody")


def test_invite_adds_a_member_whom_the_link_signs_in(db, client):
    link = output_of("invite", "newcomer", "--address", "http://testserver/").strip()
    client.get(link)
    user = User.objects.get(pk=client.session["_auth_user_id"])
    assert (user.username, user.is_staff, user.has_usable_password()) == ("newcomer", False, False)


def test_inviting_an_administrator_again_does_not_demote_them(administrator):
    output_of("invite", "administrator")
    assert User.objects.get().is_staff


def test_invite_refuses_a_name_that_could_not_sign_in(db):
    with pytest.raises(CommandError, match="valid username"):
        output_of("invite", "two words")
