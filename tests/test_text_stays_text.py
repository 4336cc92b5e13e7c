"""Markup and formulas in a corpus, its file names, comments and guidelines, followed to every page and table."""

import csv
import html
import io
import re
from urllib.parse import urljoin, urlsplit

from annotator.layers.catalogue import LAYERS
from annotator.services.guidelines import save_guidelines

MARKUP = "\"'><marked>"
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)"]


def tree(word):
    rows = [(word, "PRP", 2, "nsubj"), ("come", "VB", 0, "root"), (word, "NN", 2, "obj"), ("back", "RB", 2, "advmod")]
    lines = (
        f"{n}\t{form}\t{form}\t_\t{tag}\t_\t{head}\t{rel}\t_\t_\n" for n, (form, tag, head, rel) in enumerate(rows, 1)
    )
    return f"# newdoc id = {word}\n# sent_id = {word}\n{''.join(lines)}\n"


def crawl(member, *starts):
    """Each page that links lead to, and of those that differ only in numbers or a query's values, one."""
    waiting, seen = list(starts), set()
    while waiting:
        address = waiting.pop()
        shape = re.sub(r"\d+|(?<==)[^&]*(?<!standard)(?<!entities)(?=&|$)", "", address)
        if shape not in seen:
            seen.add(shape)
            response = member.get(address, follow=True)
            assert response.status_code == 200, address
            if response["Content-Type"].startswith("text/html"):
                yield address, response
                links = (urljoin(address, html.unescape(link)) for link in re.findall(r'href="([^"#]+)', response.text))
                waiting += [link for link in links if link.startswith("/c/")]


def test_no_page_takes_text_for_markup_or_calls_another_host(project):
    project.load("treebank", tree(MARKUP) * 2, f"{MARKUP}.conllu")
    project.load("tweets", f"c u {MARKUP} soon\n", "tweets.txt")
    project.attempt("treebank", f"1\t{MARKUP}\n", f"broken{MARKUP}.conllu")
    admin = project.member("ana", "admin")
    for name, layer in LAYERS.items():
        markdown = f"{MARKUP}\n\n<marked>\n\n[a](javascript:alert(1)) ![b](https://example.org/b.png)"
        save_guidelines(project.corpus, layer, markdown)
        admin.answer(admin.lease(name)[0], flag=True, comment=MARKUP)
    tweet = {"id": project.corpus.items.get(layer="nonstandard").id}
    project.member("bo").answer(tweet, [{"tokens": [1], "tag": "ill-OOV", "normal": MARKUP}])
    assert admin.post("/api/corpora/test/releases/", {"name": "v1"}).status_code == 202
    project.work()

    showing = set()
    for address, response in crawl(admin, "/", "/c/test/search/?phrase=come+back", "/c/test/sentences/2/"):
        assert "<marked" not in response.text, address
        assert not re.search(
            r'<script(?![^>]*(src=|application/json))|<\w+ [^<>]*\bon\w+="|href="javascript', response.text
        ), address
        loaded = re.findall(r'(?:src|action|<link[^>]*href)="([^"]*)', response.text)
        assert [each for each in loaded if urlsplit(each).netloc] == [], address
        if "&lt;marked&gt;" in response.text:
            showing.add(address.split("/")[3])
    assert showing >= {"import", "jobs", "review", "search", "sentences", "guidelines", "sources"}


def test_no_cell_of_any_table_starts_a_formula(project):
    project.load("treebank", "".join(map(tree, FORMULAS)), "verbs.conllu")
    admin = project.member("ana", "admin")
    for path in ("export/instances/", "export/lexicon/", "concordance/csv/?phrase=come+back"):
        text = admin.get(f"/api/corpora/test/{path}").getvalue().decode()
        cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
        assert "come back" in cells
        assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []
        assert "lexicon" in path or cells >= {f"'{formula}" for formula in FORMULAS}
