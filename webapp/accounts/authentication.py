"""`Authorization: Token ...` for the API."""

from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from webapp.accounts.models import Token, User, digest


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        tokens = Token.objects.select_related("user")
        token = tokens.filter(digest=digest(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, or was revoked.")
        return token.user, token
