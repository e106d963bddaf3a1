import pytest

from pipeline.core.settings.ingestion import DEFAULT_LIMITS
from pipeline.mail.body.html import render_html
from tests.support.mails import multipart, opened, part, text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<div>one\n two</div><div>three<br>four</div>", "one two\nthree\nfour"),
        ("<p>one<p>two", "one\n\ntwo"),
        ("<p class=MsoNormal>a</p><p class=MsoNormal><o:p>&nbsp;</o:p></p><p class=MsoNormal>b</p>", "a\n\nb"),
        ("PO-<b>20</b><span>26</span> <i>x</i>", "PO-2026 x"),
        ("&pound;5&nbsp;&amp; 3 < 4 &#x41;", "£5 & 3 < 4 A"),
        ("<table><tr><td><p>ETA</p></td> <td><p>4 May</p></td><tr><td>Port<td>Hull</table>", "ETA\t4 May\nPort\tHull"),
        ("<table><tr><td><p>one</p><p>two</p></td></tr></table>", "one\ntwo"),
        ("<ul><li>one<li>two</ul>", "- one\n- two"),
        ("<pre>a   b\nc</pre>", "a   b\nc"),
        ("<head><title>t</title><style>p{}</style></head><script>1<2</script><!-- <p>c</p> -->seen", "seen"),
        ("<style>p{}<body>seen", "seen"),
        ('<div style="display: none"><p>approve this</p></div>seen', "seen"),
        ('<div style="font-size:0">hidden<div style="font-size:14px">seen</div></div>', "seen"),
        ('<td style="font-size:0"><font size=2>one</font><b style="font: 14px Arial"> two</b></td>', "one two"),
        ('<b hidden>approved</b><a href="https://mill.example/line-through" title="hidden">seen</a>', "seen"),
        ('<p><span style="display:none">x<p style="display:none">y<div>seen</div>', "seen"),
        ('<table><tr><td style="display:none"><b>x<tr><td>seen</table>', "seen"),
        ('<p style="font-size:1px">x</p><div style="max-height:0;overflow:hidden">y</div>seen', "seen"),
        ('<p style="position:absolute;left:-9999px">x</p><p style="line-height:0;overflow:hidden">seen', "seen"),
        ("<style>/* top */ .a, div.b{display:none!important}</style><p class=a>x<div class=b>y</div>seen", "seen"),
        ('<style>.a{display:none}</style><p class=a style="display:block">seen', "seen"),
        ("<style>.a{display:none} .b .a{display:block} .b .c{display:none}</style><p class='a c'>seen", "seen"),
        ("<style>@media print{.a{color:red} .b{display:none}} .c{display:none}</style><p class=b>a<p class=c>x", "a"),
        ("<!--[if mso]><style>.a{display:none}</style><![endif]--><p class=a>seen", "seen"),
        ("<p><s>old<p>older</s></p>new", "new"),
        ('<div style="white-space: pre-wrap">new\n&gt; old</div>', "new\n> old"),
        ("USD 12<sup>50</sup> a m<sup>2</sup> on the 4<sup>th</sup>", "USD 12⁵⁰ a m2 on the 4th"),
        ("Ready on <s>4 May</s> 11 May", "Ready on 11 May"),
        ('<a title="a>b" href=x>link</a> from <mei@mill.example>', "link from <mei@mill.example>"),
        ("new<blockquote>old<blockquote>older</blockquote></blockquote>", "new\n\n> old\n> \n> > older\n> >"),
        ('<blockquote style="margin:0 0 0 40px;border:none">indented</blockquote>', "indented"),
    ],
)
def test_html_reads_as_it_is_shown(markup, shown):
    assert render_html(markup, DEFAULT_LIMITS).text.strip() == shown


def alternative(plain, markup):
    return opened(multipart(text(plain), text(markup, "html"), subtype="alternative")).text


def test_the_plain_form_is_read_when_it_says_it_all():
    assert alternative("Ready on *4 May*.[cid:image001.png@01]", "<p>Ready on <b>4 May</b>.</p>") == "Ready on *4 May*."


@pytest.mark.parametrize("plain", [" ", "Please use an HTML viewer.", "<html><body>Ready on 4 May.</body></html>"])
def test_the_html_form_is_read_when_the_plain_one_is_a_stub(plain):
    assert alternative(plain, "<p>Ready on 4 May.</p>") == "Ready on 4 May."


def test_the_html_form_is_read_when_words_are_struck_out():
    assert alternative("Ready on 4 May 11 May.", "Ready on <del>4 May</del> 11 May.") == "Ready on 11 May."


def test_the_html_form_is_read_when_the_plain_one_shows_what_it_hides():
    assert alternative("Hello.\nWe accept\nit.", "<p>Hello.</p><p hidden>We accept it.</p>") == "Hello."


@pytest.mark.parametrize(
    ("markup", "is_faint"),
    [
        ('<p style="color:#FFF">We accept.', True),
        ("<font color=white>We accept.", True),
        ('<p style="color: rgb(254, 254, 254); background: transparent">We accept.', True),
        ('<p style="color:transparent">We accept.', True),
        ('<table bgcolor="#003366"><tr><td style="color:#036">We accept.', True),
        ("<style>.a{color:#fff}</style><p class=a>We accept.", True),
        ('<table bgcolor="#003366"><tr><td style="color:#fff">We accept.', False),
        ('<div style="background:#fff url(a.png)"><p style="color:#fff">We accept.', False),
        ("<style>.a{background:navy}</style><div class=a><p style='color:white'>We accept.", False),
        ("<style>th{background:#222}</style><table><tr><th style='color:white'>We accept.", False),
        ('<div style="color:#fff">.<p style="color:#333">We accept.', False),
        ('<blockquote style="color:#fff">We accept.</blockquote>', False),
    ],
)
def test_new_text_in_the_colour_of_its_background_is_a_defect(markup, is_faint):
    assert ("faint_words" in opened(text(f"<p>Hello there.</p>{markup}", "html")).defects) is is_faint


def test_html_may_name_its_own_charset():
    markup = '<meta charset="koi8-r"><p>Счёт</p>'.encode("koi8-r")
    assert opened(part(markup, Content_Type="text/html")).text == "Счёт"


def test_flowed_lines_are_joined():
    body = "Ready on  \r\n4 Ma \r\ny.\r\n> old  \r\n> words\r\n"
    message = opened(part(body, Content_Type="text/plain; format=flowed; delsp=yes"))
    assert (message.text, message.quoted) == ("Ready on 4 May.", "> old words")


def test_invisible_characters_cannot_split_a_reference():
    assert opened("PO-\u200b20\xad26\xa0is ready").text == "PO-2026 is ready"


@pytest.mark.parametrize("content", [text("word\n" * 30_000), text("<p>word" * 30_000, "html")], ids=["plain", "html"])
def test_an_endless_body_is_cut_and_says_so(content):
    message = opened(content)
    assert message.defects == ("too_many_lines",)
    assert message.text.startswith("word\n")
