import re
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests.docs.pages import ROOT, page

FILES = [file for pattern in ("*.md", "docs/*.md", "deploy/**/*.md", "skills/*/*.md") for file in ROOT.glob(pattern)]


def blocks(file):
    return MarkdownIt("commonmark").enable("table").parse(file.read_text(encoding="utf-8"))


def links(file):
    """The file and the anchor of each relative link or image."""
    tokens = (token for block in blocks(file) for token in block.children or ())
    for address in filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in tokens)):
        if not (link := urlsplit(address)).scheme:
            yield (file.parent / unquote(link.path)).resolve() if link.path else file, unquote(link.fragment)


def anchors(file):
    """As GitHub makes them from the headings."""
    parsed = blocks(file)
    headings = (parsed[index + 1].content for index, block in enumerate(parsed) if block.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves():
    broken = [
        f"{file.relative_to(ROOT)}: {target.name}#{anchor}"
        for file in FILES
        for target, anchor in links(file)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readmes_lead_to_every_page():
    english, chinese = ({target for target, _ in links(ROOT / name)} for name in ("README.md", "README.zh.md"))
    pages = set(ROOT.resolve().glob("docs/*.md"))
    assert {file.name for file in pages - english} == {"on-call.zh.md", "requests.zh.md"}
    assert {file.name for file in pages - chinese} == {"on-call.md", "requests.md"}


def test_the_readmes_give_the_same_commands():
    def commands(name):
        return re.sub(r" +#.*", "", "".join(re.findall(r"(?s)```sh\n(.*?)```", page(name))))

    assert "make demo" in commands("README.md")
    assert commands("README.md") == commands("README.zh.md")
