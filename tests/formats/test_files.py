import bz2
import gzip
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator import limits
from annotator.errors import GoldsiftError, InputError
from annotator.formats.files import InputFile, input_files


def lines(content, name="a.txt", encoding="utf-8"):
    return list(InputFile.from_bytes(name, content, encoding).lines())


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.text("aé\u2028\x85\x0c😀 \t", min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([1, 3000]),
)
def test_only_line_ends_split_lines(written, end, encoding, repeats):
    content = end.join(written * repeats).encode(encoding)
    assert lines(content, encoding=encoding.removesuffix("-sig")) == written * repeats


@pytest.mark.parametrize("bad", [b"caf\xe9", b"a\0b"])
def test_bad_bytes_are_refused_with_their_line_and_the_option(bad):
    with pytest.raises(InputError, match=r"a\.txt, line 30001: .*--encoding"):
        lines(b"fine\r\n" * 30_000 + bad)


@pytest.mark.parametrize("encoding", ["klingon", "zip", ""])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(GoldsiftError, match="is not an encoding"):
        lines(b"a", encoding=encoding)


@pytest.mark.parametrize(("name", "compress"), [("a.TXT.gz", gzip.compress), ("a.txt.BZ2", bz2.compress)])
def test_compression_changes_nothing(name, compress):
    file = InputFile.from_bytes(name, compress(b"one\ntwo\n"))
    assert (file.stem, file.suffix, file.fraction_read()) == ("a", ".txt", 0)
    assert (list(file.lines()), file.fraction_read()) == (["one", "two"], 1)
    assert file.digest() == InputFile.from_bytes("a", b"one\ntwo\n").digest()


def test_folders_and_archives_give_their_data_files_in_order(tmp_path):
    (tmp_path / "in" / ".git").mkdir(parents=True)
    for name in ("b.txt", "README.md", ".git/config", "a.xlsx"):
        (tmp_path / "in" / name).write_text(name)
    members = {"z.txt": "z", "__MACOSX/._z.txt": "", "LICENSE": "", "d/": "", "../y.txt.gz": gzip.compress(b"y")}
    zipped(tmp_path / "in" / "c.zip", members)
    files = list(input_files([tmp_path / "in"]))
    assert [(file.name, file.head()) for file in files] == [
        ("in/a.xlsx", "a.xlsx"),
        ("in/b.txt", "b.txt"),
        ("in/c.zip/../y.txt.gz", "y"),
        ("in/c.zip/z.txt", "z"),
    ]
    assert list(tmp_path.iterdir()) == [tmp_path / "in"]


def test_a_missing_path_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        list(input_files([tmp_path / "nothing"]))
    with pytest.raises(InputError, match="holds no files"):
        list(input_files([tmp_path]))


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.zip"])
def test_damaged_archives_give_their_text_or_a_message(tmp_path, name):
    text = b"some words\n" * 50
    whole = {"a.gz": gzip.compress(text), "a.bz2": bz2.compress(text)}.get(name)
    whole = whole or zipped(tmp_path / name, {"a.txt": text}).read_bytes()
    cut = [whole[:end] for end in range(1, len(whole), 5)]
    flipped = [whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :] for i in range(len(whole))]
    refused = 0
    for content in cut + flipped:
        (tmp_path / name).write_bytes(content)
        try:
            assert [list(file.lines()) for file in input_files([tmp_path / name])] == [["some words"] * 50]
        except InputError:
            refused += 1
    assert refused > len(cut)


def test_archives_that_unpack_too_far_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    flood = b"\n" * 2 * limits.MEGABYTE
    (tmp_path / "a.gz").write_bytes(gzip.compress(flood))
    zipped(tmp_path / "b.zip", {"b.txt": flood})
    zipped(tmp_path / "c.zip", {f"{number}.gz": gzip.compress(flood[:900_000]) for number in range(9)})
    for name in ("a.gz", "b.zip", "c.zip"):
        with pytest.raises(InputError, match="unpacks to over"):
            [file.digest() for file in input_files([tmp_path / name])]


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 200_000)
    with pytest.raises(InputError, match="line 2: the line has over 200,000 characters"):
        lines(b"short\n" + b"x" * 300_000)
