"""The OpenAPI schema, and every call that it lists under generated input. FUZZ_LONG=1 tries much more."""

import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

EXAMPLES, PHASES = (60, "coverage,fuzzing") if os.environ.get("FUZZ_LONG") else (8, "fuzzing")
# These would take away the admin, the token or the corpus that the other calls need.
SELF_DEFEATING = r"/(members/\{member_id\}|me/tokens/\{token_id\})/$"
CONFIG = """
[parameters]
"path.name" = "demo"
"path.layer" = "phrasal_verbs"
"""


def test_the_schema_is_valid_and_describes_every_call():
    GENERATOR_STATS.reset()
    schema = SchemaGenerator().get_schema(public=True)
    validate_schema(schema)
    assert not GENERATOR_STATS
    assert all(call.get("summary") for path in schema["paths"].values() for call in path.values())


def test_no_generated_request_is_a_server_error(site, tmp_path):
    site.run("import_treebank", "demo", settings.FIXTURES / "demo/treebank.conllu")
    site.run("import_tweets", "demo", settings.FIXTURES / "demo/tweets.jsonl")
    site.env["HF_HUB_OFFLINE"] = "1"  # A generated name of an encoder must not be looked up.
    admin = site.serve().client("admin", "demo", "admin")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    options = f"--checks not_a_server_error --seed 0 --max-examples {EXAMPLES} --phases {PHASES}"
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/schema/", *options.split()),
            *("--header", f"Authorization: {admin.headers['Authorization']}", "--exclude-path-regex", SELF_DEFEATING),
            *("--suppress-health-check", "all", "--max-redirects", "0"),
        ],
        cwd=tmp_path,
        env=os.environ | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr + site.log.read_text()[-6000:]
    assert admin.get("corpora/demo/status/").ok
    assert "Traceback" not in site.log.read_text()
    assert site.sql("SELECT count(*) FROM annotator_apitoken") != [(1,)]  # Requests did get past the door.
