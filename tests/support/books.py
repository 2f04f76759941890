"""Builds EPUB books for tests."""

import zipfile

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
