from pathlib import Path

import pytest

from hwamei.errors import InputError
from support.books import book_files, opened, page, titles, zipped
from support.reading import said

STORY = "The mill stood on a hill, and the wind had long since taken its sails."


def book(tmp_path, *pages, **changes):
    files = book_files({f"{number}.xhtml": content for number, content in enumerate(pages)})
    return opened(tmp_path, "a.epub", zipped(files | changes))


def test_a_book_is_spoken_without_its_notes(tmp_path):
    content = (Path(__file__).parents[1] / "fixtures/documents/notes.epub").read_bytes()
    document, notices = opened(tmp_path, "a.epub", content)
    assert said(document.text) == (
        "Chapter three The Mill The mill stood ON A HILL. It was unbelievably old. It leaned. It creaked. It fell. "
        "Done. one. Open the sluice. two. Start the wheel. A div holds this. Another div. When it rained, it stopped. "
        "It covers nine square meters, the second largest, and H two O, ten to the sixth times. 磨坊很旧，已经倒了。"
    )
    assert (document.title, notices) == ("T", ["Footnotes and endnotes that were left out: 1."])


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            '<ol start="3"><li><p>a</p><ol type="i"><li>b</li><li value="4">c</li></ol></li><li>4. d</li></ol>',
            "3. a|i. b|iv. c|4. d",
        ),
        (
            "<table><tr><th>Item</th><th>Price</th></tr><tr><td><p>茶</p></td><td>三元</td></tr></table>",
            "Item, Price|茶，三元",
        ),
        (
            "<p><sup>7</sup>In x<sup>n</sup>, 5平方米<sup>2</sup>, mc<sup>2</sup>, y<sup>4</sup></p>",
            "7 In x^n, 5平方米², mc², y^4",
        ),
        (
            '<p>See <a href="#b">[4]</a>, part <a href="#c">2</a> and 第<a href="#d">3</a>章.</p>',
            "See [4], part 2 and 第3章.",
        ),
        ('<p>a<span hidden="">b</span><span style="display: none">c</span><a id="x"/>d<![CDATA[<e>]]></p>', "ad<e>"),
        ('<p>a<span epub:type="pagebreak">12</span> <img alt="A map" src="m"/><script src="s"/>b</p>', "a b"),
        ('<aside>A sidebar.</aside><p class="footnote">Small print.</p>', "A sidebar.|Small print."),
        ("<p><math><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></math></p>", "x^2"),
    ],
)
def test_a_page_reads_as_it_is_shown(tmp_path, body, text):
    assert book(tmp_path, page(body))[0].text.replace("\n\n", "|") == text


def test_a_note_that_nothing_declares_is_known_by_its_mark(tmp_path):
    first = page('<p>It fell.<a href="1.xhtml#n">[1]</a> It rose.<a href="1.xhtml#m">[2]</a></p>')
    second = page('<p><a id="n" href="0.xhtml">[1]</a> A note.</p><p id="m">The story goes on.</p>')
    assert book(tmp_path, first, second)[0].text == "It fell. It rose.\n\nThe story goes on."


def test_what_a_style_sheet_hides_and_what_is_not_linear_is_silent(tmp_path):
    first = '<link rel="stylesheet" href="s.css"/><p class="off">No</p><p class="wide">Yes</p><div class="p">Too</div>'
    files = book_files({"a.xhtml": first, "b.xhtml": page("Answers")})
    files["OPS/s.css"] = ".off, p.p { display: none } @media print { .wide { display: none } }"
    files["OPS/book.opf"] = files["OPS/book.opf"].replace('idref="p1"', 'idref="p1" linear="no"')
    assert opened(tmp_path, "a.epub", zipped(files))[0].text == "Yes\n\nToo"


@pytest.mark.parametrize(
    "body",
    [
        "<header><a href=/>Site</a><p>All the news</header><nav>Home</nav><main><article><header><h1>Mill</h1></header>"
        "<p>{0}<div class=share-buttons>Share this</div><p>{0}<footer>Filed under mills</footer></article>"
        "<article><p>Read next</article></main><aside><p>Buy now</aside><footer>Copyright</footer>",
        "<div id=top><a href=a>首页</a> | <a href=b>新闻</a></div>"
        "<div class=has-sidebar><h1>Mill</h1><div>{0}<br><br>{0}</div>"
        "</div><div class=sidebar><p>Buy now</div><ul><li><a href=c>Older</a><li><a href=d>Newer</a></ul>",
        "<form><h1>Mill<a href=#m>¶</a></h1><p>{0}<script>go()</script><p>{0}<button>Send</button></form>"
        "<div id=comments><p>{0}<p>{0}<p>{0}</div>",
        "<div style='display:none'><h1>Mill</h1><table><tr><td><p>{0}<p>{0}</table></div><p hidden>Wait",
    ],
    ids=["semantic", "unmarked", "long comments", "shown by a script"],
)
def test_a_web_page_gives_its_article(tmp_path, body):
    document, _ = opened(tmp_path, "a.html", f"<title>Mill - Site</title><style>p{{}}</style>{body.format(STORY)}")
    assert (document.text.split(), document.title) == (f"Mill {STORY} {STORY}".split(), "Mill - Site")


def test_text_that_only_looks_like_furniture_is_kept(tmp_path):
    body = (
        f"<article><h2>One</h2><p>{STORY} Open the <span class=menu>File</span> menu.</article>"
        f"<article><h2>Two</h2><section id=navigation><h3>By stars</h3><p>{STORY}</section></article>"
        "<p>Sources:<ul><li><a href=a>First</a><li><a href=b>Second</a></ul>"
    )
    document, notices = opened(tmp_path, "a.html", body)
    assert all(words in document.text for words in ("File menu", "By stars", "First\n\nSecond"))
    assert (titles(document), notices) == (["One", "Two"], [])


def test_leaving_out_much_prose_is_reported(tmp_path):
    _, notices = opened(tmp_path, "a.html", f"<article><p>{STORY * 9}</article><aside>{STORY * 4}</aside>")
    assert notices == ["Only the page's article was taken, without 216 characters around it."]


def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path):
    document, _ = opened(tmp_path, "a.htm", "<meta charset=gb2312><p>磨坊<p>朱镕基".encode("gbk"))
    assert (document.text, document.encoding) == ("磨坊\n\n朱镕基", "gb18030")


@pytest.mark.parametrize(
    ("content", "problem"),
    [("<script>show()</script>", "no text"), ("<div>" * 100_000 + "x", "nested"), ("<span>" * 300 + "x", "nested")],
    ids=["script", "blocks", "spans"],
)
def test_a_faulty_page_is_explained(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        opened(tmp_path, "a.html", content)
