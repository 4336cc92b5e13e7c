"""Small files for the readers of tweets and lexicons."""

import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from hypothesis import settings
from hypothesis import strategies as st

from annotator.formats.files import InputFile, input_files

CASES = Path(__file__).parents[1] / "cases"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

_OFFICE = "http://schemas.openxmlformats.org"


def cases(kind):
    return [case for case in json.loads((CASES / "expected.json").read_text("utf-8")) if case["kind"] == kind]


def case_file(case):
    return next(input_files([CASES / case["file"]], case.get("encoding", "utf-8")))


def file_of(content, name="sample.txt"):
    return InputFile.from_bytes(name, content if isinstance(content, bytes) else content.encode())


def workbook(*sheets, first_row=1):
    def cell(reference, value):
        if isinstance(value, str):
            return f'<c r="{reference}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{reference}"><v>{value}</v></c>'

    def row(number, values):
        cells = values.items() if isinstance(values, dict) else zip("ABCDEFGH", values, strict=False)
        return f'<row r="{number}">{"".join(cell(f"{column}{number}", value) for column, value in cells)}</row>'

    def relations(kind, targets):
        links = "".join(
            f'<Relationship Id="r{n}" Type="{_OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            for n, target in enumerate(targets)
        )
        return f"<Relationships>{links}</Relationships>"

    content, numbers = io.BytesIO(), range(len(sheets))
    with zipfile.ZipFile(content, "w") as archive:
        names = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
        namespace = f'xmlns:r="{_OFFICE}/officeDocument/2006/relationships"'
        archive.writestr("_rels/.rels", relations("officeDocument", ["xl/workbook.xml"]))
        archive.writestr("xl/workbook.xml", f"<workbook {namespace}><sheets>{names}</sheets></workbook>")
        archive.writestr("xl/_rels/workbook.xml.rels", relations("worksheet", [f"worksheets/{n}.xml" for n in numbers]))
        for n, rows in enumerate(sheets):
            data = "".join(row(number, values) for number, values in enumerate(rows, first_row))
            archive.writestr(f"xl/worksheets/{n}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return content.getvalue()


@st.composite
def damaged(draw, kind):
    """A sample file with a stretch replaced, and perhaps cut short, under its own name or a neutral one."""
    case = draw(st.sampled_from(cases(kind)))
    content = (CASES / case["file"]).read_bytes()
    start = draw(st.integers(0, len(content)))
    end = start + draw(st.sampled_from([0, 1, 5, 40, len(content)]))
    pieces = [b'"', b"\t", b"\n", b",", b"{", b"}", b"[", b"]", b"<", b"null", b"1", b" ", b"\xff", b"\\ud800"]
    patch = b"".join(draw(st.lists(st.sampled_from(pieces), max_size=3)))
    return file_of(content[:start] + patch + content[end:], draw(st.sampled_from([case["file"], "sample"])))
