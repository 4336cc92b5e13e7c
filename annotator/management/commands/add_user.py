from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.management.base import GoldsiftCommand
from annotator.models import Link, Role
from annotator.services.corpora import find_corpus
from annotator.services.people import add_member
from annotator.services.secrets import issue_link, issue_token


class Command(GoldsiftCommand):
    help = "Give someone a role in a corpus, creating their account if need be."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--role", choices=Role.values, default=Role.ANNOTATOR.value)
        parser.add_argument("--token", action="store_true", help="print only a new API token")
        parser.add_argument("--reset", action="store_true", help="print a link for choosing a new password")

    def handle(self, *, name: str, corpus: str, role: str, token: bool, reset: bool, **_: Any) -> None:
        user = add_member(corpus=find_corpus(corpus), name=name, role=role)
        if token:
            self.stdout.write(issue_token(user, "From the command line"))
            return
        self.stdout.write(f"{name} is now {role} in {corpus}.")
        if reset or not user.has_usable_password():
            server = settings.PUBLIC_URL or "http://127.0.0.1:8000"
            self.stdout.write(f"They choose a password at {server}{issue_link(Link.RESET, user=user)}")
