import re
import textwrap

import pytest

from tests.support.mails import multipart, opened, text

QUESTION = "Will lot 7 be ready on 4 May?"
ANSWER = "The kiln broke, so it slips to 18 May."
HEADER = (
    "From: Sam Ford <orders@buyer.example>\nSent: 03 March 2026 16:21\nTo: Mei Lin <mei@mill.example>\nSubject: Lot 7"
)
WROTE = "On Tue, 3 Mar 2026 at 16:21, Sam Ford <orders@buyer.example> wrote:"
UNREAD, POSSIBLE, UNCLEAR = ("answer_in_history",), ("possible_answer_in_history",), ("unclear_quote",)


def reply(content, **headers):
    return opened(content, Subject="Re: Lot 7", **headers)


def ours(middle):
    return f"Dear Mei,\n\n{middle}\n\nRegards,\nSam Ford"


def plain_forms(top, middle):
    yield f"{top}\n\n{HEADER}\n\n{ours(middle)}"
    yield f"{top}\n\n-----Original Message-----\n{HEADER}\n\n{ours(middle)}"
    yield f"{top}\n\n{WROTE}\n{textwrap.indent(ours(middle), '> ', bool)}"
    yield f"{top}\n\n" + textwrap.indent(f"{WROTE}\n\n{ours(middle)}", "> ", bool)


def html_forms(top, middle):
    earlier, wrote = ours(middle).replace("\n", "<br>"), WROTE.replace("<", "&lt;")
    header = HEADER.replace("<", "&lt;").replace("\n", "<br>")
    quoted = f"<div>{top}</div><div>{wrote}</div><blockquote>{earlier}</blockquote>"
    yield text(quoted, "html")
    yield text(f"<div>{top}</div><hr><div>{header}</div><br><div>{earlier}</div>", "html")
    flat = opened(text(f"<div>{top}</div>", "html")).text
    plain = textwrap.indent(re.sub("<.*?>", "", ours(middle)), "> ", bool)
    both = text(f"{flat}\n\n{WROTE}\n{plain}"), text(quoted, "html")
    yield multipart(*both, subtype="alternative")


def red(words):
    return f'<span style="color:#C00000">{words}</span>'


@pytest.mark.parametrize("top", ["Thanks.", "Hi Sam,", "See my answers below."])
@pytest.mark.parametrize(
    "marked", [" [ML] {}", "\n[Mei] {}", "\n\n[Mei Lin 4/3]: {}", "\n(ML) {}", "\nML: {}", "\nMei> {}", " Mei - {}"]
)
def test_an_answer_that_bears_the_senders_name_is_new(top, marked):
    for content in plain_forms(top, QUESTION + marked.format(ANSWER)):
        message = reply(content)
        assert (message.text, message.defects) == (f"{top}\n\n{ANSWER}", ())


@pytest.mark.parametrize("marked", ["\n--> {}", " => {}", "\nAnswer: {}", "\n[JX] {}"])
def test_an_answer_with_another_mark_is_new_if_announced_and_else_goes_to_a_person(marked):
    for content in plain_forms("Comments inline.", QUESTION + marked.format(ANSWER)):
        assert (reply(content).text, reply(content).defects) == (f"Comments inline.\n\n{ANSWER}", ())
    for content in plain_forms("Thanks.", QUESTION + marked.format(ANSWER)):
        assert (reply(content).text, reply(content).defects) == ("Thanks.", UNREAD)


def test_a_wrapped_answer_is_taken_whole():
    long = "We had hoped that the whole of the lot would be ready by then, but it\nis not."
    for content in plain_forms("Hi,", f"{QUESTION}\n[ML] {long}\nAnd the price?"):
        assert reply(content).text == f"Hi,\n\n{' '.join(long.split())}"


@pytest.mark.parametrize(
    "top",
    [
        "Please see my answers below.",
        "Confirmed. My comments are in red. Call me if anything is unclear.",
        "I have replied inline.",
        "Meine Antworten finden Sie unten.",
        "Voir ci-dessous en rouge.",
        "回复见下，红色字体。",
    ],
)
def test_answers_that_are_announced_and_not_found_go_to_a_person(top):
    for content in plain_forms(top, f"{QUESTION}\n{ANSWER}"):
        assert (reply(content).text, reply(content).defects) == (top, UNREAD)


@pytest.mark.parametrize(
    ("middle", "defects"),
    [
        (f"{QUESTION} No, on 18 May.", UNREAD),
        (f"{QUESTION}\nYes", UNREAD),
        ("Please confirm the date.\n\nSorry, not before June.", UNREAD),
        (f"{QUESTION}\n{ANSWER}", POSSIBLE),
        (f"{QUESTION}\nStill in the kiln, finishing next week", POSSIBLE),
        (f"{QUESTION} We need to book.\n\nProduction is delayed.", POSSIBLE),
        (f"{QUESTION}\nWe had a fire, so it takes longer.", POSSIBLE),
        (f"{QUESTION}\nNo, we need two more weeks, please bear with us.", UNREAD),
        (f"{QUESTION} - only half", POSSIBLE),
        ("Please confirm the order. NOT AT THIS PRICE", POSSIBLE),
        ("Here is our order.\nJX: the price has gone up", POSSIBLE),
        (f"{QUESTION}\n>> Not yet.", UNREAD),
    ],
)
def test_an_answer_with_no_mark_keeps_the_mail_open(middle, defects):
    for content in plain_forms("Thanks.", middle):
        assert reply(content).text == "Thanks."
        assert reply(content).defects in (defects, UNREAD, POSSIBLE)


@pytest.mark.parametrize(
    "middle",
    [
        QUESTION,
        f"{QUESTION} We need to book the vessel by 20 April.",
        f"{QUESTION} No changes may be made to the packing.",
        f"{QUESTION}\n\nWe look forward to hearing from you.",
        "Mei: please confirm that the goods are ready.",
        "Our agent will call your colleague (Mei) about the goods.",
        "The steps are:\n-> pack\n-> label",
        f"{QUESTION}\n\n{HEADER}\n\nReady?\n[ML] Yes, the goods are ready.",
    ],
)
def test_our_own_mail_is_no_answer(middle):
    for content in plain_forms("Thanks.", middle):
        assert (reply(content).text, reply(content).defects) == ("Thanks.", ())


def test_marks_in_the_senders_own_earlier_mail_are_old():
    header = "From: Mei Lin <mei@mill.example>\nSent: 03 March 2026 16:21\nTo: Sam\nSubject: Lot 7"
    assert reply(f"Any news?\n\n{header}\n\n{QUESTION}\n[ML] Yes.").text == "Any news?"


@pytest.mark.parametrize(
    "top", ["My comments are below:\n\nThe price is too low.", "Please see our reply below.\n\nReady on 18 May."]
)
def test_what_is_below_may_be_the_senders_own_text(top):
    assert UNREAD[0] not in reply(f"{top}\n\n{HEADER}\n\n{ours(QUESTION)}").defects


@pytest.mark.parametrize(
    "top",
    [
        "In reply to your email below, it is ready.",
        "Thanks for your comments below. We confirm.",
        "The delivery notes are in blue folders.",
        "Confirmed. See highlighted items in the attachment.",
    ],
)
def test_what_only_resembles_an_announcement_holds_nothing(top):
    assert reply(f"{top}\n\n{HEADER}\n\n{ours(QUESTION)}").defects == ()


def test_announced_answers_between_quoted_lines_need_no_person():
    message = reply(f"Answers inline.\n\n{WROTE}\n> {QUESTION}\n\n{ANSWER}\n\n> Regards")
    assert (message.text, message.defects) == (f"Answers inline.\n\n{ANSWER}", ())


@pytest.mark.parametrize("top", ["Good morning,", "Answers in red.", red("Thanks, Sam.")])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_an_answer_in_another_colour_is_new(top, gap):
    for content in html_forms(top, QUESTION + gap + red(ANSWER)):
        message = reply(content)
        assert (message.text.split("\n\n")[1:], message.defects) == ([ANSWER], ())


@pytest.mark.parametrize(
    "marked",
    [
        '<font color="blue">{}</font>',
        '<b style="color: rgb(0, 112, 192)">{}</b>',
        '<span style="background:yellow">{}</span>',
    ],
)
def test_any_colour_will_do(marked):
    for content in html_forms("Hello,", f"{QUESTION}\n{marked.format(ANSWER)}"):
        assert reply(content).text == f"Hello,\n\n{ANSWER}"


def test_colour_that_may_be_ours_goes_to_a_person():
    for content in html_forms("Order confirmed.", f"{QUESTION}\n{red(ANSWER)}"):
        assert (reply(content).text, reply(content).defects) == ("Order confirmed.", UNREAD)
    for content in html_forms("Changes in red, see below.", f"Lot 7 is due on {red('18')} May."):
        assert UNREAD[0] in reply(content).defects


@pytest.mark.parametrize(
    "middle",
    [
        f"Will lot 7 be ready on {red('4 May')}?",
        f"{QUESTION} {red('The goods must be ready by then.')}",
        f'{QUESTION} <a style="color:blue" href="x">Open the order</a>',
        f'{QUESTION} <span style="color:#333">We thank you.</span>',
        f"{QUESTION}\n\nRegards,\nSam\n{red('Buyer Ltd')}",
    ],
)
def test_our_own_colours_are_no_answer(middle):
    for content in html_forms("Thanks.", middle):
        assert (reply(content).text, reply(content).defects) == ("Thanks.", ())


OUR_SENTENCE = (
    "Before we can book space on the vessel we have to hear from you that the goods of PO-2026-0142 are ready for "
    "collection on 27 November 2026 at Ningbo Port and that Assay Labs have approved all of the samples."
)


@pytest.mark.parametrize("width", range(62, 81))
def test_a_line_that_is_wrapped_without_its_mark_is_never_acted_on(width):
    comb = "\n".join(textwrap.fill(f"> {line}", width - 6) for line in textwrap.wrap(OUR_SENTENCE, width))
    for quote in (textwrap.fill(f"> {OUR_SENTENCE}", width), comb):
        message = reply(f"I will check.\n\n{WROTE}\n{quote}\n>\n> Sam")
        assert message.text == "I will check." or UNCLEAR[0] in message.defects, quote


@pytest.mark.parametrize(
    "quote",
    [
        "> Before we book a vessel for the order we have to hear from you in writing that\nthe goods are ready.",
        "> Please tell us by return whether the goods will be ready for collection on 27\nNovember 2026.",
        "> Please tell us by return, so that we can book a vessel, whether the goods of\nPO-4471 are ready.",
        "> Please tell us as soon as you can that\nthe goods are ready.",
        "> 请在订舱之前以书面形式告知我们这批订单的全部货物是否可以按照原定的计划\n备妥并发运。",
    ],
)
def test_the_rest_of_a_wrapped_line_is_history(quote):
    message = reply(f"I will check.\n\n{quote}\n>\n> Sam")
    assert (message.text, message.defects) == ("I will check.", ())


@pytest.mark.parametrize("answer", ["yes, all ready", "no", "OK we can"])
def test_an_answer_under_a_long_line_is_new(answer):
    message = reply(f"> Please tell us by return whether the goods for this order are now ready\n{answer}\n> Sam")
    assert (message.text, message.defects) == (answer, ())
