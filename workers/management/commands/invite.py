"""`flowjury invite`: add a colleague, or let one back in."""

from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from webapp.accounts.models import SignInLink, User
from workers.management.database import require_migrated


class Command(BaseCommand):
    help = "Print a sign-in link that works once, adding the user if they are new."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--admin", action="store_true", help="make them an administrator")
        parser.add_argument("--address", default="http://127.0.0.1:8000", help="where they reach the site")

    def handle(self, *args: Any, username: str, admin: bool, address: str, **options: Any) -> None:
        require_migrated()
        user = User.objects.filter(username=username).first() or new_user(username)
        user.is_staff |= admin
        user.save()
        self.stdout.write(address.rstrip("/") + SignInLink.issue(user))


def new_user(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from error
    return user
