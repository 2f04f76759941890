"""Reads an EPUB book: the text of the spine in order, with chapters named by the table of contents."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hwamei.documents.document import Document
from hwamei.documents.formats.archive import Archive, part_key, resolve
from hwamei.documents.formats.chapters import Heading
from hwamei.documents.formats.html_cleaning import clean, remove_listings
from hwamei.documents.formats.html_text import (
    MAX_TAGS,
    HtmlText,
    attribute,
    parse_html,
)
from hwamei.documents.formats.listings import LISTING_TITLE
from hwamei.documents.formats.paragraphs import Paragraphs, author_list, check_tag_count
from hwamei.documents.formats.source import SourceFile
from hwamei.documents.formats.styling import Styling
from hwamei.errors import InputError, Message
from hwamei.text.scripts import joined_lines

_TEXT_TYPES = ("application/xhtml+xml", "text/html", "application/x-dtbook+xml", "")
_COVER_NAME = re.compile(r"(?<![a-z])(?<!back[-_])(?:front)?cover", re.I)

# The fragment that each entry points to, or "" for the top of the file, and its title.
Entries = dict[str, str]


def read(source: SourceFile) -> Document:
    return _Book(source).document()


class _Book:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._archive = Archive(source.stream, Message("It is damaged or is not an EPUB book. Get a new copy."))
        self._tag_count = 0
        self._style_sheets: dict[str, Styling] = {}
        root_files = _elements(self._parse("META-INF/container.xml"), "rootfile")
        self._package_path = attribute(root_files[0], "full-path") if root_files else ""
        self._package = self._parse(self._package_path)
        self._items = {attribute(item, "id"): item for item in _elements(self._package, "item")}

    def document(self) -> Document:
        paths = self._spine()
        self._check_readable(paths)
        contents = self._contents()
        has_contents = any(part_key(path) in contents for path in paths)
        paragraphs = Paragraphs()
        pages = HtmlText(paragraphs)
        headings: list[Heading] = []
        references = _elements(self._package, "reference")
        listings = {part_key(self._path_of(each)) for each in references if attribute(each, "type") in ("toc", "index")}
        for path in paths:
            markup, start = self._markup(path), paragraphs.next_start
            page = parse_html(markup, is_xml=True)
            styling = self._styling(page, path)
            pages.unreadable_count += clean(page, markup)
            removed_ids = remove_listings(page.body, part_key(path) in listings) if page.body else None
            anchors = pages.add(page.body, styling) if page.body else {}
            # An entry for a page that holds only a picture names the text that follows it, if that has no entry.
            entries = contents.get(part_key(path), {}) if has_contents else {"": ""}
            if removed_ids is not None:
                self._source.has_listings = True
                entries = _without_listings(entries, removed_ids) if paragraphs.next_start > start else {}
            found = [Heading(anchors.get(fragment, start), title) for fragment, title in entries.items()]
            while headings and found and headings[-1].start == min(found).start:
                headings.pop()
            headings += found
        pages.report_omissions(self._source)
        title = next((element.text() for element in _elements(self._package, "title")), "")
        return replace(paragraphs.document(title, self._authors(), headings), cover=self._cover())

    def _cover(self) -> bytes:
        """Returns the cover picture, or nothing if it is missing, damaged or too large."""
        pictures = {part_key(self._path_of(item)) for item in self._items.values() if _is_bitmap(item)}
        with contextlib.suppress(InputError):
            for path in self._cover_paths():
                if part_key(path) in pictures and path in self._archive:
                    return self._archive.read(path)
        return b""

    def _cover_paths(self) -> Iterator[str]:
        """Yields candidates for the cover: as EPUB 3 names it, as EPUB 2 does, and as books do that follow neither."""
        items = self._items.values()
        yield from (self._path_of(item) for item in items if "cover-image" in attribute(item, "properties").split())
        for meta in _elements(self._package, "meta"):
            if attribute(meta, "name") == "cover":
                item = self._items.get(named := attribute(meta, "content"))
                yield self._path_of(item) if item else resolve(self._package_path, named)[0]
        for reference in _elements(self._package, "reference"):
            if attribute(reference, "type") == "cover":
                yield (path := self._path_of(reference))
                for shown in self._parse(path).css("img, image") if path in self._archive else ():
                    targets = (attribute(shown, name) for name in ("src", "href", "xlink:href"))
                    yield from (resolve(path, target)[0] for target in targets if target)
        for item in items:
            if _COVER_NAME.search(f"{attribute(item, 'id')} {attribute(item, 'href')}"):
                yield self._path_of(item)

    def _spine(self) -> list[str]:
        references = _elements(self._package, "itemref")
        linear = [reference for reference in references if attribute(reference, "linear") != "no"] or references
        kept = {reference.mem_id for reference in linear}
        if count := sum(
            not _is_cover_or_contents(attribute(each, "idref")) for each in references if each.mem_id not in kept
        ):
            self._source.job.notify(
                Message("Pages outside the book's reading order that were left out: {count}.", count=count)
            )
        items = [self._items.get(attribute(reference, "idref")) for reference in linear]
        self._source.has_listings = any(item and _is_nav(item) for item in items)
        pages = (item for item in items if item and attribute(item, "media-type") in _TEXT_TYPES and not _is_nav(item))
        return list(dict.fromkeys(map(self._path_of, pages)))

    def _check_readable(self, paths: list[str]) -> None:
        """Refuses a book that is too large or copy-protected, before any page is unpacked."""
        self._archive.check_size(paths)
        if "META-INF/encryption.xml" in self._archive:
            listed = _elements(self._parse("META-INF/encryption.xml"), "cipherreference")
            if {part_key(unquote(attribute(reference, "uri"))) for reference in listed} & set(map(part_key, paths)):
                raise InputError("The book is copy-protected (DRM). Use a copy without protection.")

    def _contents(self) -> dict[str, Entries]:
        """Reads the table of contents from the EPUB 3 navigation page, or else the EPUB 2 one, if there is either."""
        tables = [item for item in self._items.values() if _is_nav(item)]
        tables += [item for item in self._items.values() if attribute(item, "media-type") == "application/x-dtbncx+xml"]
        contents: dict[str, Entries] = {}
        for table_path in map(self._path_of, tables[:2]):
            if not contents and table_path in self._archive:
                table = self._parse(table_path)
                table.strip_tags(["rt", "rp"])
                for target, title in _links(table):
                    path, fragment = resolve(table_path, target)
                    contents.setdefault(part_key(path), {}).setdefault(fragment, joined_lines(title.split("\n")))
        return contents

    def _styling(self, page: LexborHTMLParser, page_path: str) -> Styling:
        styling = Styling.of("".join(style.text() for style in page.css("style")))
        for link in page.css("link[rel=stylesheet]"):
            path = resolve(page_path, attribute(link, "href"))[0]
            if path not in self._style_sheets and path in self._archive:
                self._style_sheets[path] = Styling.of(self._archive.read(path).decode("utf-8-sig", "replace"))
            styling |= self._style_sheets.get(path, Styling())
        return styling

    def _authors(self) -> str:
        """Lists the book's authors or, if it names only others such as editors, all of its creators."""
        metas = (meta for meta in _elements(self._package, "meta") if attribute(meta, "property") == "role")
        # To an HTML parser <meta> is empty, so its text follows it.
        roles = {attribute(meta, "refines")[1:]: (meta.text() or (meta.next or meta).text()).strip() for meta in metas}
        creators = _elements(self._package, "creator")
        authors = [
            creator
            for creator in creators
            if (attribute(creator, "opf:role") or roles.get(attribute(creator, "id")) or "aut") == "aut"
        ]
        return author_list(creator.text() for creator in authors or creators)

    def _path_of(self, item: LexborNode) -> str:
        return resolve(self._package_path, attribute(item, "href"))[0]

    def _parse(self, path: str) -> LexborHTMLParser:
        return parse_html(self._markup(path), is_xml=True)

    def _markup(self, path: str) -> str:
        content = self._archive.read(path)
        self._tag_count += content.count(b"<")
        check_tag_count(self._tag_count, MAX_TAGS)
        # The standard asks for UTF-8, and detecting it on each of a novel's pages would take a quarter of the time.
        is_standard = b"\0" not in content and "\ufffd" not in content.decode(errors="replace")
        return self._source.decode(content, "utf-8" * is_standard)


def _without_listings(entries: Entries, removed_ids: set[str]) -> Entries:
    return {at: title for at, title in entries.items() if at not in removed_ids and not LISTING_TITLE.fullmatch(title)}


def _links(table: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """Yields targets and their titles, without the lists of pages and landmarks that may follow the contents."""
    for point in _elements(table, "navpoint"):
        parts = {_name(part): part for part in point.iter()}
        if "navlabel" in parts and "content" in parts:
            yield attribute(parts["content"], "src"), parts["navlabel"].text()
    lists = table.css("nav")
    contents = next((nav for nav in lists if "toc" in attribute(nav, "epub:type")), lists[0] if lists else table)
    for link in contents.css("a[href]"):
        yield attribute(link, "href"), link.text()


def _elements(markup: LexborHTMLParser, name: str) -> list[LexborNode]:
    return [node for node in markup.css("*") if _name(node) == name]


def _name(node: LexborNode) -> str:
    return (node.tag or "").rpartition(":")[2]


def _is_bitmap(item: LexborNode) -> bool:
    return attribute(item, "media-type").startswith("image/") and "svg" not in attribute(item, "media-type")


def _is_cover_or_contents(item_id: str) -> bool:
    return _COVER_NAME.search(item_id) is not None or item_id.lower() in ("nav", "toc")


def _is_nav(item: LexborNode) -> bool:
    return "nav" in attribute(item, "properties").split()
