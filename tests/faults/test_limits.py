"""Files past each limit, or awkward within them, imported under a cap on memory and processor time."""

import gzip
import resource
from zipfile import ZIP_DEFLATED, ZipFile

from annotator import limits
from tests.support.samples import BRING_UP, treebank

MEMORY, SECONDS = 600 * limits.MEGABYTE, 30


def capped(site, command, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    site.env["OMP_NUM_THREADS"] = "1"  # Each of a maths library's threads reserves memory.
    return site.attempt(command, "test", folder, preexec_fn=cap)


def write(folder, files):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def bomb(unit, megabytes):
    """Gzip's members may be joined end to end, so this costs nothing to make."""
    return gzip.compress(unit * (limits.MEGABYTE // len(unit))) * megabytes


def assert_refused(site, command, folder, cases):
    done = capped(site, command, write(folder, {name: content for name, (content, _) in cases.items()}))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    for name, (_, says) in cases.items():
        assert any(name.removesuffix(".gz") in line and says in line for line in done.stderr.splitlines()), done.stderr
    assert site.sql("SELECT count(*) FROM annotator_sentence") == [(0,)]


def test_files_past_a_limit_are_refused_by_name(site, tmp_path):
    words = limits.SENTENCE_TOKENS + 1
    treebanks = {
        "long.conllx": (treebank("go/VB/0/root" + " up/RP/1/prt" * words), "2,000 words"),
        "wide.mrg": ("(S" + " (RP up)" * words + ")", "2,000 words"),
        "deep.mrg": ("(S " * 100_000 + "(VB go)" + ")" * 100_000, "200 brackets deep"),
        "comments.conllu.gz": (gzip.compress(treebank(BRING_UP).encode()) + bomb(b"# a comment\n", 90), "characters"),
        "cycle.conllx": (treebank("We/PRP/2/nsubj give/VB/3/dep it/PRP/4/dobj up/RP/2/prt"), "a tree has no cycle"),
    }
    assert_refused(site, "import_treebank", tmp_path / "treebanks", treebanks)
    tweets = {
        "wordy.txt": ("up " * words, "2,000 tokens"),
        "huge.txt": ("a" * 2 * limits.SENTENCE_CHARACTERS, "characters"),
        "endless.txt.gz": (bomb(b"a", 90), "characters"),
        "padded.jsonl.gz": (bomb(b'{"id": 1, "text": "hi"}' + b" " * 2**16 + b"\n", 400), "unpacks to over 100 MB"),
        "nested.json": ('[{"text": ' + "[" * 100_000, "line 1"),
    }
    assert_refused(site, "import_tweets", tmp_path / "tweets", tweets)


def test_awkward_trees_are_triaged_and_archive_members_stay_inside(site, tmp_path):
    files = {
        "ups.conllx": treebank("give/VB/0/root" + " up/RP/1/prt" * 1900),
        "verbs.conllx": treebank("put/VB/0/root" + " put/VB/1/conj up/RP/1/prt with/IN/1/prep" * 600),
    }
    folder = write(tmp_path / "in", files)
    with ZipFile(folder / "archive.zip", "w", ZIP_DEFLATED) as archive:
        for number, name in enumerate(["../escaped.conllx", f"{tmp_path}/escaped.conllx"], 1):
            archive.writestr(name, treebank(BRING_UP) * number)
    done = capped(site, "import_treebank", folder)
    assert done.returncode == 0, done.stderr
    counts = dict(
        site.sql(
            "SELECT f.name, count(*) FROM annotator_instance i JOIN annotator_sentence s ON s.id = i.sentence_id "
            "JOIN annotator_source f ON f.id = s.source_id WHERE i.matched GROUP BY f.name"
        )
    )
    assert all(0 < counts[f"in/{name}"] <= limits.SENTENCE_INSTANCES for name in files), counts
    assert not list(tmp_path.rglob("escaped*"))
