import pytest
from compressed_rtf import compress

from models.states import Format
from pipeline.core.raised import with_cents
from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.readers import html, prose
from pipeline.documents.request import Request
from pipeline.item.message import File
from pipeline.mail.opening import open_mail
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support.files import word_document
from tests.support.mails import multipart, opened, text
from tests.support.outlook import msg


def read(reader, data):
    return reader.read(Request(File("1", None, data), ValidationSettings())).content.text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$14⁷⁵ each", "$14.75 each"),
        ("USD14⁷⁵", "USD14.75"),
        ("Total 1289⁹⁰", "Total 1289.90"),
        ("£1,289⁹⁰.", "£1,289.90."),
        ("1.289⁹⁰ €", "1.289,90 €"),
        ("CHF 1'289⁰⁵", "CHF 1'289.05"),
        ("₹1,28,990⁵⁰", "₹1,28,990.50"),
        ("14,⁷⁵ EUR", "14,75 EUR"),
        ("14€⁷⁵", "14.75€"),
        ("$14 ⁷⁵", "$14.75"),
        ("$10¹²", "$10.12"),
        ("KWD 14⁷⁵⁰", "KWD 14.750"),
        ("$14¹", "$14 ¹"),
        ("$14.75¹²", "$14.75 ¹²"),
        ("$14¹²\n\n¹² Before tax", "$14 ¹²\n\n¹² Before tax"),
        ("40 m² at 3 cm³", "40 m² at 3 cm³"),
        ("10⁶ and 3 x 10¹² and 2³²", "10 ⁶ and 3 x 10 ¹² and 2 ³²"),
        ("PO-2026-0142¹²", "PO-2026-0142 ¹²"),
        ("by 15 December 2026¹²", "by 15 December 2026 ¹²"),
        ("by 15.12.2026¹²", "by 15.12.2026 ¹²"),
    ],
)
def test_raised_digits_are_cents_only_after_a_whole_amount(written, shown):
    assert with_cents(written) == shown
    assert opened(written).text == shown


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<b>$14<sup>75</sup></b> each", "$14.75 each"),
        ("<sup>$</sup><b>14</b><sup><u>75</u></sup>", "$14.75"),
        ("$14<sup>.75</sup>", "$14.75"),
        ("$14&#8311;&#8309;", "$14.75"),
        ('$14<span style="vertical-align: super">75</span>', "$14.75"),
        ('$14<span style="position:relative;top:-4pt">75</span>', "$14.75"),
        ('$14<span style="font-size:60%">75</span>', "$14.75"),
        ('<span style="font-size:24pt">1.289</span><span style="font-size:14pt">90 €</span>', "1.289,90 €"),
        ('<style>p{margin:0} span.c, .d {vertical-align: super}</style>$14<span class="a c">75</span>', "$14.75"),
        ("<style>.c{font-size:0.6em}</style>$14<span class=c>75</span>", "$14.75"),
        ("<style>.c{font-weight:bold;font-size:0}</style>$14<span class=c>75</span>", "$1475"),
        ("$14<small>75</small>", "$14.75"),
        ('$14<span class="price-fraction">75</span>', "$14.75"),
        ('<span style="font-size:11pt">$14</span><span style="font-size:11.0pt">75</span>', "$1475"),
        ("PO-20<small>26</small>", "PO-2026"),
        ("$14<small>.75</small>", "$14.75"),
        ("$14<sup>1</sup> a m<sup>2</sup> on the 4<sup>th</sup>", "$14 ¹ a m2 on the 4th"),
        ("$14<sup>12</sup><br><sup>12</sup> Before tax", "$14 ¹²\n¹² Before tax"),
        ('<table><tr><td>14<td style="vertical-align:top">75</table>', "14\t75"),
    ],
)
def test_html_is_read_alike_as_a_body_and_as_a_file(markup, shown):
    assert opened(text(markup, "html")).text == shown
    assert read(html, f"<html><body>{markup}".encode()) == shown


def test_the_plain_form_is_not_believed_about_raised_cents():
    both = multipart(text("It is $1475."), text("It is $14<sup>75</sup>.", "html"), subtype="alternative")
    assert opened(both).text == "It is $14.75."


def test_word_and_outlook_raise_cents_too():
    cents = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>75</w:t></w:r>'
    assert read(prose, word_document(f"<w:p><w:r><w:t>$14</w:t></w:r>{cents}</w:p>")) == "$14.75"
    rtf = compress(rb"{\rtf1 $14{\super 75} or $15\super 20\nosupersub  for 30}")
    assert open_mail(msg({PropertyTag.RTF: rtf}), Format.MSG).text == "$14.75 or $15.20 for 30"
