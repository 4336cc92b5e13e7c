"""The entry point of the `goldsift` command."""

import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class


class Goldsift(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        """Django's own commands still work, but are not listed."""
        own = {name: app for name, app in sorted(get_commands().items()) if not app.startswith("django.")}
        if commands_only:
            return "\n".join(own)
        width = max(map(len, own))
        lines = [f"  {name:{width}}  {load_command_class(app, name).help.splitlines()[0]}" for name, app in own.items()]
        return "\n".join(
            ["usage: goldsift COMMAND ...", "", *lines, "", "`goldsift COMMAND --help` gives the options."]
        )


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        print("Goldsift", version("goldsift"))
        return
    gc.set_threshold(100_000)  # Batches hold many small lists and no cycles: collecting often wastes a fifth.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    try:
        import annotator.site.settings  # noqa: F401 (Django would hide a mistake in the environment)

        Goldsift(["goldsift", *sys.argv[1:]]).execute()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
