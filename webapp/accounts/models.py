"""Users, and the secrets that stand for them. Of a secret, only a hash is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import PermissionDenied
from django.db import models
from django.urls import reverse
from django.utils import timezone

LINK_LIFETIME = timedelta(days=3)


def digest(secret: str) -> str:
    """A fast hash is enough, since the secrets are long and random."""
    return hashlib.sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    """A member of the team. `is_staff` marks an administrator."""

    def may_change(self, owner_id: int) -> bool:
        """Everyone sees everything; only its owner or an administrator changes a thing."""
        return self.is_staff or self.pk == owner_id

    def require_right_to_change(self, owner: "User", thing: str) -> None:
        if not self.may_change(owner.pk):
            raise PermissionDenied(f"Only {owner} or an administrator can change this {thing}.")


class Token(models.Model):
    """Lets a program use the API as its user."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Make a token and return its secret, which cannot be had again."""
        secret = secrets.token_hex(24)
        cls.objects.create(user=user, name=name, digest=digest(secret))
        return secret


class SignInLink(models.Model):
    """Signs its user in, once, without a password."""

    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="sign_in_link")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link of {self.user}"

    @classmethod
    def issue(cls, user: User) -> str:
        """Make a link, in place of the user's last, and return its path."""
        secret = secrets.token_urlsafe(24)
        fields = {"digest": digest(secret), "expires_at": timezone.now() + LINK_LIFETIME}
        cls.objects.update_or_create(user=user, defaults=fields)
        return reverse("accounts:link", args=[secret])

    @classmethod
    def redeem(cls, secret: str) -> User | None:
        valid = cls.objects.filter(digest=digest(secret), expires_at__gt=timezone.now(), user__is_active=True)
        link = valid.select_related("user").first()
        # Of two requests at once, only the one that deletes the link is signed in.
        deleted, _ = valid.delete()
        return link.user if link and deleted else None
