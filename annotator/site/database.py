"""Brings the database up to date before any command uses it."""

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def prepare_database() -> None:
    with (settings.HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if not is_current():
            call_command("migrate", verbosity=0, skip_checks=True)
