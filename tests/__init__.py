"""A real package, because a dependency installs one named `tests` too."""
