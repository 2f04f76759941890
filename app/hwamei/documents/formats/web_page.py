"""Reads a saved web page's article, without the site's boilerplate. Nothing is fetched and no script is run."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hwamei.documents.document import Document
from hwamei.documents.formats.html_cleaning import clean
from hwamei.documents.formats.html_text import (
    HtmlText,
    attribute,
    parse_html,
)
from hwamei.documents.formats.paragraphs import Paragraphs, author_list
from hwamei.documents.formats.source import MAX_TEXT_FILE_BYTES, SourceFile
from hwamei.documents.formats.styling import Styling
from hwamei.errors import InputError, Message

_CONTROLS = "nav, button, dialog, textarea, svg, [role=navigation], [role=search], [role=dialog], [role=menu]"
_SURROUNDINGS = "header, footer, aside, form, noscript, [role=banner], [role=contentinfo], [role=complementary]"
_ARTICLES = ("[itemprop=articleBody]", "article", "main, [role=main]")
_BOILERPLATE_NAME = re.compile(
    r"(?:(?:site|page|main|top|bottom|global|left|right|post|article|entry|social|side|mw)[-_]?)?"
    r"(?:nav|navbar|navigation|navheader|navfooter|navbox|menu|menubar|sidebar|(?:bread)?crumbs?|footer|masthead|toolbar"
    r"|comments|share|sharing|related|recommend(?:ed)?|cookies?|consent|newsletter|subscribe|ads?|advert(?:isement)?"
    r"|pagination|pager|skip|toc|copyright|promo|popup)"
    r"(?:[-_]?(?:bar|box|area|list|links?|wrap|wrapper|container|section|banner|notice|buttons|posts|articles|slot))?"
    r"|comment[-_]?(?:list|area|section|form)|(?:site[-_]?)?header"
)
# Authors give these names to their own text too: a restaurant's menu, a recipe for cookies, a consent form.
_DOUBTFUL_NAME = re.compile(
    r"menu|nav|navigation|toc|popup|promo|related|recommend|copyright|consent|skip|(?:cookies?|share|sharing|subscribe)$"
)
_WARNING_NAME = re.compile(r"(?<![a-z])(?:warning|caution|danger|alert|important|admonition|callout|note|tip)(?![a-z])")
_FULL_STOPS = tuple(".!?。！？")
_LEAST_PROSE_LENGTH = 40


def read(source: SourceFile) -> Document:
    return read_article(source, source.text(MAX_TEXT_FILE_BYTES))


def read_article(source: SourceFile, markup: str, style_sheets: str = "") -> Document:
    page = parse_html(markup, is_xml=source.path.suffix.lower() == ".xhtml" or markup.startswith("<?xml"))
    title = next((node.text() for node in page.css("head title")), "")
    author = author_list(attribute(node, "content") for node in page.css("meta[name=author i]"))
    styling = Styling.of(style_sheets + "".join(style.text() for style in page.css("style")))
    drawn_count = clean(page, markup)
    if page.body is None or not page.body.text().strip():
        raise InputError("The page holds no text; perhaps a script shows it. Copy the text from a browser.")
    whole_length = _length(page.body)
    _remove_hidden(page, page.body, styling)
    parts = _article(page.body)
    if (left_out := whole_length - sum(map(_length, parts))) > 0:
        source.job.notify(
            Message("Only the page's article was taken, without {count} characters around it.", count=left_out)
        )
    paragraphs = Paragraphs()
    text = HtmlText(paragraphs)
    for part in parts:
        text.add(part, Styling(striking=styling.striking))
    text.unreadable_count += drawn_count
    text.report_omissions(source)
    return paragraphs.document(title, author)


def _remove_hidden(page: LexborHTMLParser, body: LexborNode, styling: Styling) -> None:
    """Removes hidden elements, unless one holds the whole article, which some sites hide until a script shows it."""
    most = 0.9 * _prose_length(body)
    for node in reversed(page.css("body [hidden], body [style], body [class]")):
        if styling.hides(node):
            if _prose_length(node) < most:
                node.decompose()
            else:
                for name in {"hidden", "style"} & node.attributes.keys():
                    del node.attrs[name]


def _article(body: LexborNode) -> list[LexborNode]:
    """Removes the site's boilerplate, and returns the article with its title and any warnings that stand beside it."""
    _remove(body, [node for node in _inside(body, _CONTROLS) if not _is_in_text(node)], is_inside_article=False)
    root = next(filter(None, (_dominant(body, selector) for selector in _ARTICLES)), body)
    named = [node for node in _inside(root, "[class], [id]") if _has_boilerplate_name(node)]
    surroundings = [node for node in _inside(root, _SURROUNDINGS) if not _is_authors_own(node, root is not body)]
    _remove(root, surroundings + named, is_inside_article=root is not body)
    if root is body:
        _remove_link_lists(body)
        return [body]
    title = None if root.css_first("h1") else body.css_first("main h1, article h1, body > h1")
    warnings = (node for node in _inside(body, "aside, div, p, section") if _is_warning(node))
    kept = {node.mem_id for node in (root, title, *warnings) if node} - _ancestors(root).keys()
    return [node for node in body.traverse() if node.mem_id in kept and kept.isdisjoint(_ancestors(node))]


def _is_authors_own(node: LexborNode, is_inside_article: bool) -> bool:
    """Tells whether an element of a kind that sites put around articles holds part of the text instead."""
    if _is_mostly_links(node):
        return False
    has_prose = any(_is_prose(part.text()) for part in (node, *node.css("p")))
    is_side_note = node.tag == "aside" or attribute(node, "role") == "complementary"
    return _is_warning(node) or (is_side_note and (is_inside_article or has_prose)) or (is_inside_article and has_prose)


def _is_warning(node: LexborNode) -> bool:
    names = f"{_names(node)} {attribute(node, 'role')}"
    is_called_so = _WARNING_NAME.search(names) and not re.search("cookie|consent", names)
    return bool(is_called_so or re.match(r"\W*(?:warning|caution|danger|警告|注意)\W", node.text(), re.I))


def _is_mostly_links(node: LexborNode) -> bool:
    return 2 * _prose_length(node) <= _length(node)


def _dominant(body: LexborNode, selector: str) -> LexborNode | None:
    """Returns the element of this kind that holds the article, unless the page has several of like size."""
    found = _inside(body, selector)
    ids = {node.mem_id for node in found}
    outermost = [node for node in found if ids.isdisjoint(_ancestors(node)) and not _is_in_boilerplate(node)]
    lengths = [_prose_length(node) for node in outermost]
    if not lengths or max(lengths) < 0.7 * sum(lengths):
        return None
    largest = outermost[lengths.index(max(lengths))]
    rivals = [node for node in _inside(body, "p") if largest.mem_id not in _ancestors(node)]
    rival_length = sum(_prose_length(node) for node in rivals if not _is_in_boilerplate(node))
    return largest if max(lengths) > rival_length else None


def _remove(root: LexborNode, nodes: list[LexborNode], is_inside_article: bool) -> None:
    """Removes these elements, except one that holds the title or most of the text: names often mislead."""
    lengths = {node.mem_id: _prose_length(node) for node in nodes}
    whole_length = _prose_length(root)
    unwanted: dict[int, LexborNode] = {}
    for node in nodes:
        is_heading_block = node.tag == "header" or "header" in attribute(node, "class").split()
        is_own = is_heading_block and (is_inside_article or _is_under(node, "article", "section"))
        is_own = is_own or (node.tag == "footer" and _is_under(node, "blockquote", "figure"))
        holds_article = lengths[node.mem_id] > 0.5 * whole_length and not _is_beside_prose(node, root)
        if not (is_own or holds_article or _holds_title(node)):
            unwanted[node.mem_id] = node
    _decompose(unwanted)


def _is_beside_prose(node: LexborNode, root: LexborNode) -> bool:
    """Tells whether the article has paragraphs outside this element, as beside comments that are longer than it."""
    is_plainly_apart = node.tag in ("nav", "aside", "footer", "button", "dialog") or "comment" in _names(node)
    return is_plainly_apart and any(not _is_in_boilerplate(paragraph) for paragraph in _inside(root, "p"))


def _holds_title(node: LexborNode) -> bool:
    """Tells whether an element holds the article's title. A site's name differs in being a link home."""
    title = node.css_first("h1")
    return title is not None and _prose_length(title) > 0 and node.tag != "nav"


def _remove_link_lists(root: LexborNode) -> None:
    """Removes rows of links that nothing marks as menus, before the first prose and after the last."""
    nodes = list(root.traverse(include_text=True))
    prose = [
        index
        for index, node in enumerate(nodes)
        if node.is_text_node and _is_prose(node.text_content or "") and not _is_under(node, "a")
    ]
    if not prose:
        return
    unwanted: dict[int, LexborNode] = {}
    for node in (*nodes[1 : prose[0]], *nodes[prose[-1] :]):
        is_list = node.tag in ("ul", "ol", "div", "p", "table", "tr", "td", "center") and len(node.css("a[href]")) > 1
        is_sentence = node.text().rstrip().endswith(_FULL_STOPS)
        is_list = is_list and not is_sentence
        if is_list and _prose_length(node) < 0.2 * _length(node) and not (node.css_first("h1") or _is_introduced(node)):
            unwanted[node.mem_id] = node
    holders = _ancestors(nodes[prose[0]])
    _decompose({key: node for key, node in unwanted.items() if key not in holders})


def _decompose(unwanted: dict[int, LexborNode]) -> None:
    """Deletes the outermost of these nodes, which frees those inside them."""
    for node in [node for node in unwanted.values() if unwanted.keys().isdisjoint(_ancestors(node))]:
        node.decompose()


def _is_introduced(node: LexborNode) -> bool:
    """Tells whether a heading or a colon leads up to these links, which makes them part of the text."""
    for holder in (node, *list(_ancestors(node).values())[:2]):
        before = holder.prev
        while before is not None and not before.text().strip():
            before = before.prev
        if before is not None:
            return before.tag in ("h2", "h3", "h4") or before.text().rstrip().endswith((":", "："))
    return False


def _is_prose(text: str) -> bool:
    text = text.strip()
    return len(text) >= _LEAST_PROSE_LENGTH or (len(text) > 5 and text.endswith(_FULL_STOPS))


def _has_boilerplate_name(node: LexborNode) -> bool:
    """Tells whether an element's class or id marks it as boilerplate, and nothing shows it to be part of the text."""
    if node.tag not in ("div", "section", "ul", "ol", "table", "td", "p", "a"):
        return False
    names = list(filter(_BOILERPLATE_NAME.fullmatch, _names(node).split()))
    if not names or _is_in_text(node) or _is_warning(node):
        return False
    is_side_note = "sidebar" in _names(node) and _is_under(node, "article")
    is_data_cell = node.tag == "td" and node.parent is not None and node.parent.css_first("p, div, ul") is None
    if (is_side_note or is_data_cell or all(map(_DOUBTFUL_NAME.search, names))) and not _is_mostly_links(node):
        return False
    first = next(node.iter(), None)
    is_titled_by_id = first is not None and first.tag in ("h2", "h3", "h4", "span") and _is_section(node)
    return not is_titled_by_id


def _is_section(node: LexborNode) -> bool:
    names = attribute(node, "class").lower().split()
    return (node.tag == "section" and not names and "comment" not in _names(node)) or names == ["section"]


def _is_in_boilerplate(node: LexborNode | None) -> bool:
    while node is not None and node.tag != "body":
        if node.tag in ("aside", "footer", "header", "nav") or _has_boilerplate_name(node):
            return True
        node = node.parent
    return False


def _is_in_text(node: LexborNode) -> bool:
    """Tells whether a link or a button is part of a sentence or a heading."""
    if node.tag not in ("a", "button"):
        return False
    if node.tag == "button" and node.next is None and node.prev and node.prev.text().rstrip().endswith(_FULL_STOPS):
        return False
    for holder in _ancestors(node).values():
        has_own_words = holder.tag != "body" and re.search(r"\w", holder.text(deep=False))
        if has_own_words or holder.tag in ("h2", "h3", "h4") or (holder.tag, node.tag) == ("p", "a"):
            return True
        if holder.tag not in ("span", "b", "i", "em", "strong", "u", "kbd", "code", "font"):
            break
    return False


def _names(node: LexborNode) -> str:
    return f"{attribute(node, 'class')} {attribute(node, 'id')}".lower()


def _inside(root: LexborNode, selector: str) -> list[LexborNode]:
    return list({node.mem_id: node for node in root.css(selector) if node.mem_id != root.mem_id}.values())


def _is_under(node: LexborNode, *tags: str) -> bool:
    return any(ancestor.tag in tags for ancestor in _ancestors(node).values())


def _ancestors(node: LexborNode) -> dict[int, LexborNode]:
    ancestors = {}
    while (parent := node.parent) is not None:
        ancestors[parent.mem_id] = node = parent
    return ancestors


def _prose_length(node: LexborNode) -> int:
    return _length(node) - sum(map(_length, node.css("a[href]")))


def _length(node: LexborNode) -> int:
    return len(re.sub(r"\W+", "", node.text()))
