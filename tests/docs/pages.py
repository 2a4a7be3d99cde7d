"""The manual's pages, as fenced blocks and the prose between them."""

import re
from dataclasses import dataclass

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

_FENCED = re.compile(r"^( *)```([^\n]*)\n(.*?)^ *```$", re.S | re.M)


@dataclass(frozen=True)
class Block:
    language: str
    is_live: bool
    title: str
    route: str
    body: str

    @property
    def lines(self):
        return [line for line in self.body.replace("\\\n", "").splitlines() if line.strip()]


def name_of(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def blocks_of(page):
    blocks = []
    for indent, label, body in _FENCED.findall(page.read_text("utf-8")):
        language, *words = label.split() or [""]
        title = re.search(r'title="(.*?)"', label)
        route = re.search(r"route=(\w+)", label)
        body = re.sub(f"^{indent}", "", body, flags=re.M)
        blocks.append(
            Block(
                language,
                "live" in words,
                title[1] if title else "",
                route[1] if route else "",
                body,
            )
        )
    return blocks


def prose_of(page):
    return _FENCED.sub("", page.read_text("utf-8"))
