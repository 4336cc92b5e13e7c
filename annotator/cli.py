"""The entry point of the `goldsift` command."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["goldsift", *sys.argv[1:]])


if __name__ == "__main__":
    main()
