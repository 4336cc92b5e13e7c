import signal
import sys
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.jobs.supervisor import supervised_worker
from annotator.management.base import GoldsiftCommand
from annotator.services.secrets import setup_link
from annotator.site.server import EVERY_ADDRESS, listen, own_names, web_server


class Command(GoldsiftCommand):
    help = "Run the web server and a worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in; by default 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="by default 8000; 0 takes any free port")
        parser.add_argument("--demo", action="store_true", help="add a small corpus to try")

    def handle(self, *, host: str, port: int, demo: bool, **_: Any) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit())
        with listen(host, port) as listener, supervised_worker(demo):
            names = own_names(host)
            settings.ALLOWED_HOSTS += names
            server = web_server(listener)
            url = settings.PUBLIC_URL or f"http://{names[0]}:{listener.getsockname()[1]}"
            self.stdout.write(f"Goldsift is at {url}/ and keeps its data in {settings.HOME}")
            if host in EVERY_ADDRESS and not settings.BEHIND_TLS:
                self.stdout.write("Other machines reach it by this one's name or address, without encryption.")
            if link := setup_link():
                self.stdout.write(f"Create the admin at {url}{link}")
            self.stdout.flush()
            server.run()
