"""The web server."""

import errno
import gc
import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress import create_server

from annotator import limits
from annotator.errors import GoldsiftError

THREADS = 8
CONNECTIONS = 900  # under the usual limit of 1,024 open files
EVERY_ADDRESS = ("", "0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, OverflowError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise GoldsiftError(
                f"Port {port} is in use, perhaps by another Goldsift. Stop that program, or choose another --port."
            ) from error
        raise GoldsiftError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from error


def own_names(host: str) -> list[str]:
    """What browsers may call this server. The first is the one to show."""
    if host not in EVERY_ADDRESS:
        return [_in_url(host)]
    import psutil

    names = ["localhost", socket.gethostname(), f"{socket.gethostname()}.local"]
    with suppress(OSError):
        entries = [entry for card in psutil.net_if_addrs().values() for entry in card]
        names += [_in_url(entry.address) for entry in entries if entry.family in (socket.AF_INET, socket.AF_INET6)]
    return names


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def web_server(listener: socket.socket) -> Any:
    application = get_wsgi_application()
    reverse("health")  # Loads every view now, rather than during the first request.
    gc.freeze()  # What is loaded by now stays, so the collector need not walk it again.
    proxy = {
        "url_scheme": "https",
        "trusted_proxy": "*",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    return create_server(
        application,
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        recv_bytes=65_536,
        max_request_body_size=limits.UPLOAD_BYTES + limits.REQUEST_BYTES,
        **(proxy if settings.BEHIND_TLS else {}),
    )
