#!/usr/bin/env python3
"""Checks that the manual's C++ is taken from compiled files, its links lead somewhere, and its images are shown."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"')
IMAGE = re.compile(r'!\[[^\]]*\]\(([^)\s]+)|src="([^"]+)"')


def read(path):
    return path.read_text(encoding="utf-8")


def unindented(text):
    return "\n" + "\n".join(line.strip() for line in text.splitlines()) + "\n"


def prose(text):
    """The text with its code blocks blanked and its line numbers kept."""
    return FENCE.sub(lambda block: "\n" * block[0].count("\n"), text)


def without_code(text):
    return re.sub(r"`[^`\n]*`", "", prose(text))


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)$", prose(read(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def line_of(match):
    return match.string.count("\n", 0, match.start()) + 1


def faults(page, sources):
    text = read(page)
    for block in FENCE.finditer(text):
        if block[1] in ("cpp", "c++") and not any(unindented(block[2]) in source for source in sources):
            yield line_of(block), "this block is not a run of lines from a file in examples/ or tests/"

    for link in LINK.finditer(without_code(text)):
        address = link[1] or link[2]
        if re.match(r"\w+:", address):
            continue
        path, _, anchor = address.partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield line_of(link), f"{address} does not exist"
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield line_of(link), f"{address} names no heading"


def unshown_images(pages):
    shown = {
        (page.parent / (image[1] or image[2])).resolve()
        for page in pages
        for image in IMAGE.finditer(without_code(read(page)))
    }
    return sorted(path for path in ROOT.glob("docs/images/[!.]*") if path.resolve() not in shown)


def main():
    sources = [unindented(read(path)) for folder in ("examples", "tests") for path in (ROOT / folder).rglob("*.[ch]pp")]
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    found = [f"{page.relative_to(ROOT)}:{line}: {fault}" for page in pages for line, fault in faults(page, sources)]
    found += [f"{image.relative_to(ROOT)}: no page shows this image" for image in unshown_images(pages)]
    return "\n".join(found) or 0


if __name__ == "__main__":
    sys.exit(main())
