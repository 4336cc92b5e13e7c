import signal
import subprocess
import sys
from typing import Any

from django.core.management.base import CommandParser
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from annotator.management.base import GoldsiftCommand
from annotator.services.demo import load_demo
from annotator.services.secrets import setup_link


class Command(GoldsiftCommand):
    help = "Run the web server and a worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add a small corpus to try")

    def handle(self, *, host: str, port: int, demo: bool, **_: Any) -> None:
        worker = subprocess.Popen([sys.executable, "-m", "annotator.cli", "worker"])
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            if demo:
                load_demo()
            server = create_server(get_wsgi_application(), host=host, port=port)
            self.stdout.write(f"Goldsift is at http://{host}:{port}/")
            if link := setup_link():
                self.stdout.write(f"Create the admin at http://{host}:{port}{link}")
            self.stdout.flush()
            server.run()
        finally:
            worker.kill()
