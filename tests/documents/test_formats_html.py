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
        (
            "<math><mfrac><msqrt><mn>2</mn></msqrt><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
            r"$\frac{\sqrt{2}}{x^{2}}$",
        ),
        ("<math><mn>3</mn><mfenced><mrow><mn>4</mn><mo>+</mo><mn>5</mn></mrow></mfenced></math>", "3(4+5)"),
        ("<p>Mix 1<sup>1</sup>/<sub>2</sub> or <sup>3</sup>⁄<sub>4</sub>, H<sub>2</sub>O</p>", "Mix 1 1/2 or 3⁄4, H2O"),
        ('<p>50 <font face="Symbol">m</font>g, 5 k<span style="font-family:Symbol">W</span></p>', "50 µg, 5 kΩ"),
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


def test_text_that_only_looks_like_boilerplate_is_kept(tmp_path):
    body = (
        f"<article><h2>One</h2><p>{STORY} Open the <span class=menu>File</span> menu.</article>"
        f"<article><h2>Two</h2><section id=navigation><h3>By stars</h3><p>{STORY}</section></article>"
        "<p>Sources:<ul><li><a href=a>First</a><li><a href=b>Second</a></ul>"
    )
    document, notices = opened(tmp_path, "a.html", body)
    assert all(words in document.text for words in ("File menu", "By stars", "First\n\nSecond"))
    assert (titles(document), notices) == (["One", "Two"], [])


def test_leaving_out_any_words_is_reported(tmp_path):
    _, notices = opened(
        tmp_path, "a.html", f"<nav><a href=/>Home</a></nav><article><p>{STORY}</article><aside>Buy</aside>"
    )
    assert notices == ["Only the page's article was taken, without 7 characters around it."]


@pytest.mark.parametrize("frame", ["{}", "<article>{}</article>"])
@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("<p>I am a <a class=popup href=#n>rather old</a> man.</p>", "I am a rather old man."),
        ("<p>Read <em><a class=comments href=c>her reply</a></em> first.</p>", "Read her reply first."),
        ("<p>Press <button>Save</button> now.</p>", "Press Save now."),
        ("<aside class=warning>Mains off first</aside>", "Mains off first"),
        ("<aside><p>The mill is older than the town.</aside>", "older than the town"),
        ("<p>Take <input value=5> mg <select><option>once<option selected>daily</select></p>", "Take 5 mg daily"),
        ("<p><a class=popup href=#n>A whole line</a></p>", "A whole line"),
        ("<div class=menu><h2>Lunch</h2><p>Soup, £5</div>", "Soup, £5"),
        ("<div id=cookies><p>Bake for ten minutes</div>", "Bake for ten minutes"),
        ("<table><tr><td>Pie<td class=comments>Has nuts</table>", "Pie, Has nuts"),
    ],
)
def test_the_authors_own_words_are_kept_whatever_holds_them(tmp_path, frame, part, words):
    document, notices = opened(tmp_path, "a.html", frame.format(f"<p>{STORY}</p>{part}<p>{STORY}</p>"))
    assert (words in document.text, notices) == (True, [])


def test_a_warning_beside_the_article_is_kept(tmp_path):
    body = f"<div role=alert>Recalled</div><article><p>{STORY}</article><aside>Warning: hot</aside><aside>Buy</aside>"
    assert opened(tmp_path, "a.html", body)[0].text.split("\n\n") == ["Recalled", STORY, "Warning: hot"]


@pytest.mark.parametrize(
    ("name", "struck"),
    [
        *((name, f"<{tag}>Monday</{tag}>") for name in ("a.html", "a.md") for tag in ("del", "s", "strike")),
        ("a.html", "<span style='text-decoration: line-through'>Monday</span>"),
        ("a.html", "<style>.old { text-decoration-line: line-through }</style><span class=old>Monday</span>"),
        ("a.md", "~~Monday~~"),
        ("a.md", "~~**Monday** or\nSunday~~"),
    ],
)
def test_struck_out_words_are_left_out_with_a_notice(tmp_path, name, struck):
    document, notices = opened(tmp_path, name, f"Come on {struck} Tuesday.")
    assert (document.text, notices) == ("Come on Tuesday.", ["Struck-out passages that were left out: 1."])


def test_tildes_in_markdown_code_strike_nothing(tmp_path):
    text = "Type `~~a~~` here.\n\n```\n~~b~~\n```\n"
    document, notices = opened(tmp_path, "a.md", text)
    assert (document.text, notices) == (text, [])


@pytest.mark.parametrize(
    ("charset", "codec", "words"),
    [
        ("iso-8859-2", "iso-8859-2", "Dvořák met Wałęsa"),
        ("koi8-r", "koi8-r", "Привет"),
        ("latin1", "cp1252", "It’s £5"),
    ],
)
def test_any_declared_charset_is_honoured(tmp_path, charset, codec, words):
    assert opened(tmp_path, "a.html", f"<meta charset={charset}><p>{words}".encode(codec))[0].text == words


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
