"""Builds EPUB books, Word documents and PDFs for tests, and opens files."""

import io
import itertools
import zipfile
import zlib

from hwamei.documents.formats import format_of
from hwamei.documents.formats.source import SourceFile
from hwamei.job import Job

WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
CONTAINER = """<?xml version="1.0"?>
<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">
<rootfiles><rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"""


def page(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title>Unseen</title></head><body>{body}</body></html>'


def book_files(pages, nav=None, ncx=None):
    """`pages` maps file names to their content in reading order; `nav` and `ncx` map targets to titles."""
    items = [f'<item id="p{n}" href="{name}" media-type="application/xhtml+xml"/>' for n, name in enumerate(pages)]
    files = {f"OPS/{name}": content for name, content in sorted(pages.items())}
    if nav:
        items.append('<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>')
        links = "".join(f'<li><a href="{target}">{title}</a></li>' for target, title in nav.items())
        files["OPS/nav.xhtml"] = page(f'<nav epub:type="toc"><ol>{links}</ol></nav>')
    if ncx:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        points = "".join(
            f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{target}"/></navPoint>'
            for target, title in ncx.items()
        )
        files["OPS/toc.ncx"] = f"<ncx><navMap>{points}</navMap></ncx>"
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    package = f"<package><manifest>{''.join(reversed(items))}</manifest><spine>{spine}</spine></package>"
    return {"mimetype": "application/epub+zip", "META-INF/container.xml": CONTAINER, "OPS/book.opf": package, **files}


def write_book(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def opened(folder, name, content, **choices):
    """The document and its notices. It is read in this process, which is quicker than `read_document`."""
    content = content.encode() if isinstance(content, str) else content
    notices = []
    source = SourceFile(folder / name, io.BytesIO(content), job=Job(on_notice=notices.append), **choices)
    return format_of(source.path).read(source), [str(notice) for notice in notices]


def zipped(files):
    return write_book(io.BytesIO(), files).getvalue()


def titles(document):
    return [chapter.title for chapter in document.chapters]


def check_structure(document):
    for part in (*document.chapters, *document.cues):
        assert 0 <= part.start < part.end <= len(document.text)
    assert all(0 <= cue.start_s <= cue.end_s for cue in document.cues)
    assert not document.chapters or "".join(document.text[c.start : c.end] for c in document.chapters) == document.text


def word_files(body, styles="", numbering=""):
    def links(**targets):
        listed = "".join(f'<Relationship Type="x/{kind}" Target="{target}"/>' for kind, target in targets.items())
        return f"<Relationships>{listed}</Relationships>"

    def part(name, content):
        return f'<w:{name} xmlns:w="{WORD_NAMESPACE}">{content}</w:{name}>'

    return {
        "_rels/.rels": links(officeDocument="word/document.xml", **{"core-properties": "/docProps/core.xml"}),
        "docProps/core.xml": "<coreProperties><title>The Mill</title><creator>A. Miller</creator></coreProperties>",
        "word/_rels/document.xml.rels": links(styles="styles.xml", numbering="numbering.xml", header="header1.xml"),
        "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
        "word/styles.xml": part("styles", styles),
        "word/numbering.xml": part("numbering", numbering),
        "word/header1.xml": part("hdr", word_paragraph("Running head")),
    }


def word_run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def word_paragraph(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if content.startswith('<') else word_run(content)}</w:p>"


def drawn(text, x, y, size=10, bold=False):
    """A line of a PDF's page, which is 612 by 792 points. Latin letters are 0.6 em wide."""
    font, codec = ("Bold" if bold else "Latin", "ascii") if text.isascii() else ("Chinese", "utf-16-be")
    return f"BT /{font} {size} Tf {x} {y} Td <{text.encode(codec).hex()}> Tj ET\n"


def column(lines, x=72, top=700):
    return [drawn(line, x, top - 12 * index) for index, line in enumerate(lines)]


def pdf_file(pages, outline=(), trailer="", fields=()):
    """Each page is a list of drawing commands, or their compressed bytes. `outline` has titles and page indices.

    `fields` has the entries of each form field on the first page.
    """
    first_page, first_entry = 5, 5 + 2 * len(pages)
    fonts = (
        "/Bold << /Type /Font /Subtype /Type1 /BaseFont /Courier-Bold >> "
        "/Latin << /Type /Font /Subtype /Type1 /BaseFont /Courier >> /Chinese << /Type /Font /Subtype /Type0"
        " /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0"
        " /BaseFont /STSong-Light /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >>] >>"
    )
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    widgets = " ".join(f"{first_entry + len(outline) + index} 0 R" for index in range(len(fields)))
    form = f"/AcroForm << /Fields [{widgets}] >>" if fields else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R {form} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] /Resources 4 0 R >>",
        f"<< /First {first_entry} 0 R >>" if outline else "<< >>",
        f"<< /Font << {fonts} >> >>",
    ]
    for commands in pages:
        content = commands if isinstance(commands, bytes) else zlib.compress("".join(commands).encode())
        annotations = f"/Annots [{widgets}]" if fields and len(objects) < first_page else ""
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R {annotations} >>")
        objects.append(
            f"<< /Length {len(content)} /Filter /FlateDecode >>\nstream\n{content.decode('latin-1')}\nendstream"
        )
    for index, (title, page_index) in enumerate(outline, 1):
        following = f"/Next {first_entry + index} 0 R" if index < len(outline) else ""
        destination = f"[{first_page + 2 * page_index} 0 R /Fit]"
        objects.append(f"<< /Title <feff{title.encode('utf-16-be').hex()}> /Dest {destination} {following} >>")
    objects += [f"<< /Type /Annot /Subtype /Widget /T (f{index}) {field} >>" for index, field in enumerate(fields)]
    parts = ["%PDF-1.4\n", *(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))]
    *offsets, end = itertools.accumulate(map(len, parts))
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    parts.append(f"xref\n0 {len(parts)}\n0000000000 65535 f \n{table}")
    parts.append(f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{end}\n%%EOF\n")
    return "".join(parts).encode("latin-1")


def packed(name, parts):
    return pdf_file([[page] for page in parts.values()], [("One", 0)]) if name.endswith(".pdf") else zipped(parts)


_MARKUP = (
    "<h1 id='t'>One</h1><p>Hi &amp; <ruby>行<rt>x</rt></ruby>.<sup><a href='#n'>1</a></sup> m<sup>2</sup></p>"
    "<ol start='3'><li>a<li hidden>b</ol><table><tr><td>c<td>d</table><p id='n'>1 A note.</p>"
)
# What the property tests and the fuzzer start from.
TEXT_SAMPLES = {
    "a.txt": "# Book\n目录\n001 起\n\n第一卷 山\n第一章 起\n好(hǎo)①。\n①好：佳\n第二章 落\n\nChapter 3\n\nEnd\n===\n",
    "a.md": "---\ntitle: x\n---\n# A\n\n1. [a][b][^1]\n1. m<sup>2</sup>\n\nB\n-\n\n[b]: /c\n[^1]: Note\n",
    "a.html": f"<nav><a href=a>Home</a></nav><article>{_MARKUP}</article><div class=sidebar>Buy</div>",
    "a.mhtml": "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=B\n\n"
    f"--B\nContent-Type: text/html; charset=utf-8\n\n{_MARKUP}\n--B--\n",
    "a.fb2": "<FictionBook><body><section><title><p>One</p></title><p>Hi<a type='note'>1</a></p></section></body>"
    "<body name='notes'><section><p>Note</p></section></body><binary id='c'>AAAA</binary></FictionBook>",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,500\n<i>JO: Hi</i>\n- [bang]\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n你好\nYes\n",
    "a.vtt": "WEBVTT\n\nNOTE x\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Jo>Hi<00:01.500><c> there</c>\n",
    "a.ass": "[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,{\\b1}你好\\NHi{\\p1}m 0 0\n",
    "a.lrc": "[ti:Song]\n[offset:+500]\n[00:01.20][00:09.00]一句\n[00:05.30]<00:05.30>Two\n",
}
PACKED_SAMPLES = {
    "a.epub": book_files(
        {"a.xhtml": page(_MARKUP), "b.xhtml": page("<p>二<br/>x</p>")}, nav={"a.xhtml#t": "One"}, ncx={"b.xhtml": "Two"}
    ),
    "a.docx": word_files(
        word_paragraph("One", '<w:pStyle w:val="h"/><w:numPr><w:numId w:val="1"/></w:numPr>')
        + f"<w:tbl><w:tr><w:tc>{word_paragraph('二')}</w:tc></w:tr></w:tbl>",
        '<w:style w:styleId="h"><w:name w:val="heading 1"/><w:basedOn w:val="h"/></w:style>',
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCounting"/>'
        '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    ),
    "a.pdf": {
        number: "".join(
            [*column(["One", "a hyphen-", "ated word"]), *column(["你好", "再见"], 320), drawn(number, 300, 40)]
        )
        for number in "12"
    },
}
