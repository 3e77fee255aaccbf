from webapp.accounts.models import Token


def status_with(client, secret):
    return client.get("/api/v1/datasets/", headers={"Authorization": f"Token {secret}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(pages, client):
    response = pages.post("/account/tokens/", {"name": "notebook"})
    secret = response.context["new_token"]
    assert secret in response.text
    assert secret not in pages.get("/account/").text
    assert secret not in str(Token.objects.values().get())
    assert status_with(client, secret) == 200

    pages.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert status_with(client, secret) == 401


def test_nobody_revokes_the_token_of_another(pages, colleague):
    Token.issue(colleague, "theirs")
    assert pages.post(f"/account/tokens/{Token.objects.get().pk}/revoke/").status_code == 404


def test_the_token_of_a_deactivated_user_is_refused(client, member):
    secret = Token.issue(member, "old")
    member.is_active = False
    member.save()
    assert status_with(client, secret) == 401
