import pytest

from pipeline.item.message import Forward
from tests.support.mails import opened, text

OLD = "Please approve order 4471."
OUTLOOK = "From: Buyer <orders@buyer.example>\nSent: 03 March 2026 16:21\nTo: Mei Lin\nSubject: Lot 7\n\n"


def reply(body, subject="Re: Lot 7"):
    return opened(body, Subject=subject)


@pytest.mark.parametrize(
    "intro",
    [
        "On Tue, 3 Mar 2026 at 16:21, Buyer <orders@buyer.example> wrote:",
        "On Tue, Mar 3, 2026 at 4:21 PM Buyer Purchasing Department <\norders@buyer.example> wrote:",
        "On Tue, Mar 3, 2026 at 4:21 PM Buyer <orders@buyer.example>\nwrote:",
        "On Tuesday, 3 March 2026, Buyer wrote:",
        "On 3 Mar 2026 16:21, Buyer wrote",
        ">>> Buyer <orders@buyer.example> 03/03/26 4:21 PM >>>",
        "Inactive hide details for Buyer ---03/03/2026 04:21:07 PM---Please approve order",
        "Dňa 3. 3. 2026 o 16:21 Buyer napísal(a):",
        "Am 03.03.2026 um 16:21 schrieb Buyer:",
        "Le mar. 3 mars 2026 à 16:21, Buyer <orders@buyer.example> a écrit :",
        "El mar, 3 mar 2026 a las 16:21, Buyer (<orders@buyer.example>) escribió:",
        "Il giorno 3 mar 2026, alle ore 16:21, Buyer ha scritto:",
        "Op di 3 mrt 2026 om 16:21 schreef Buyer <orders@buyer.example>:",
        "Buyer <orders@buyer.example>, 3 Mar 2026 Sal, 16:21 tarihinde\nşunu yazdı:",
        "вт, 3 мар. 2026 г. в 16:21, Buyer <orders@buyer.example>:",
        "Buyer <orders@buyer.example> 于2026年3月3日周二 16:21写道：",
        "2026年3月3日(火) 16:21 Buyer <orders@buyer.example>:",
        "---- On Tue, 03 Mar 2026 16:21:00 +0000 Buyer <orders@buyer.example> wrote ----",
    ],
)
@pytest.mark.parametrize("mark", ["> ", ""])
def test_an_attribution_and_its_quote_are_history(intro, mark):
    message = reply(f"Not yet.\n{intro}\n{mark}{OLD}\n")
    assert message.text == "Not yet."
    assert OLD in message.quoted


@pytest.mark.parametrize(
    "header",
    [
        OUTLOOK,
        "________________________________\n" + OUTLOOK,
        "-----Original Message-----\n" + OUTLOOK,
        "*From:* Buyer\n*Sent:* Tuesday\n*To:* Mei; Another Person;\nA Third\n*Subject:* Lot 7\n\n",
        "From:\nBuyer\n\nSent:\nTuesday\n\nSubject:\nLot 7\n\n",
        "Von: Buyer\nGesendet: Dienstag, 3. März 2026\nAn: Mei\nBetreff: Lot 7\n\n",
        "De : Buyer\nEnvoyé : mardi 3 mars\nÀ : Mei\nObjet : Lot 7\n\n",
        "发件人： Buyer\n发送时间： 2026-03-03\n收件人： Mei\n主　题： Lot 7\n",
        "보낸 사람: Buyer\n보낸 날짜: 2026년 3월 3일\n받는 사람: Mei\n제목: Lot 7\n\n",
        "---- 回复的原邮件 ----\n",
        "##- Please type your reply above this line -##\n",
    ],
)
def test_a_copied_header_starts_the_history(header):
    message = reply(f"Not yet.\n\n{header}{OLD}")
    assert (message.text, message.forwards) == ("Not yet.", ())
    assert OLD in message.quoted


@pytest.mark.parametrize(
    "markup",
    [
        f'<div>Not yet.</div><div class="gmail_quote"><div>On Tuesday, Buyer wrote:<br></div><blockquote>{OLD}',
        f'Not yet.<div><br><blockquote type="cite">On 3 Mar 2026, at 16:21, Buyer wrote:</blockquote><blockquote>{OLD}',
        f"<p>Not yet.</p><hr><div><b>From:</b> Buyer<br><b>Sent:</b> Tuesday<br><b>Subject:</b> Lot 7</div><p>{OLD}",
        f"<blockquote>{OLD}</blockquote><div>Not yet.</div>",
    ],
)
def test_history_is_found_in_html(markup):
    message = reply(text(markup, "html"))
    assert message.text == "Not yet."
    assert OLD in message.quoted


@pytest.mark.parametrize("intro", ["Buyer wrote:\n", "-----Original Message-----\n", OUTLOOK, ""])
def test_an_answer_below_the_quote_is_new(intro):
    assert reply(f"{intro}> {OLD}\n>\n> Buyer\n\nNot yet.").text == "Not yet."


def test_answers_between_quoted_lines_are_new():
    assert reply("> Is it ready?\nno\n> When?\n\nOn 4 May.\n> Thanks").text == "no\n\nOn 4 May."


def test_the_spilt_end_of_a_quoted_line_is_history():
    body = "Not yet.\n\n> Please tell us by return whether the goods for this order are now\nready\n> for collection."
    assert reply(body).text == "Not yet."


def test_answers_marked_with_the_senders_name_are_taken_out_of_an_unmarked_quote():
    history = f"{OUTLOOK}Ready? [Mei] Not yet.\nWhen?\nML: On 4 May.\nPrice?\n--> Same.\n\n{OUTLOOK}[Mei] Old answer."
    assert (
        reply(f"My answers are below.\n\n{history}").text == "My answers are below.\n\nNot yet.\n\nOn 4 May.\n\nSame."
    )


@pytest.mark.parametrize(
    "body",
    [
        "Booked.\n\nFrom: Ningbo\nTo: Hull\nDate: 4 May 2026\nVessel: Tern",
        "Prices:\n<500 pcs USD 4\n>500 pcs USD 3",
        "On Monday the lab wrote:\nthe sample passed.",
        "On 3 March 2026 our agent wrote:\nit has sailed.",
        "Ready.\n-----\nCollect at gate 3.",
        "Your original message was unclear.\nPlease resend.",
    ],
)
def test_what_only_resembles_history_is_new(body):
    assert reply(body).text == body


def test_a_date_line_just_above_the_history_is_new():
    assert reply(f"Ready.\nDate: 4 May\n\n{OUTLOOK}{OLD}").text == "Ready.\nDate: 4 May"


def test_a_notice_laid_out_as_a_memo_is_new():
    memo = "From: Port Desk\nTo: Consignee\nDate: 4 May\nSubject: Arrival\n\nIt has arrived."
    assert opened(memo).text == memo


LAB = "From: Lab <Ana@lab.example>\nDate: 3 Mar 2026 16:21\nSubject: Result\nTo: mei@mill.example\n\nIt passed.\n"
QUOTED_LAB = "".join(f"> {line}\n" for line in LAB.splitlines())


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Result", f"---------- Forwarded message ---------\n{LAB}"),
        ("Fwd: Result", f"Begin forwarded message:\n\n{QUOTED_LAB}"),
        ("Fwd: Result", f"> Begin forwarded message:\n>\n{QUOTED_LAB}"),
        ("FW: Result", LAB),
        ("[EXTERNAL] Fw: Result", f"-----Original Message-----\n{LAB}"),
        ("WG: Result", LAB.replace("Lab <Ana@lab.example>", "Lab [mailto:ana@lab.example]")),
        ("转发：Result", LAB.replace("Lab <", '"boss@buyer.example" <')),
        ("Re: Lot 7", f"-------- Weitergeleitete Nachricht --------\n{LAB}"),
    ],
)
def test_a_forward_keeps_both_senders_apart(subject, body):
    message = reply(f"For you.\n\n{body}", subject)
    (forward,) = message.forwards
    assert (message.sender, message.text) == ("mei@mill.example", "For you.")
    assert (forward.sender, forward.subject, forward.text) == ("ana@lab.example", "Result", "It passed.")
    assert forward.sent_at.date().isoformat() == "2026-03-03"


def test_a_forward_has_its_own_history_and_may_hold_another():
    outer = "From: agent@port.example\nSent: 3/4/2026\nSubject: FW: Result\n\nSee this.\n\n"
    message = reply(f"{outer}{LAB}\n{OUTLOOK}{OLD}", "FW: FW: Result")
    assert message.forwards[0] == Forward("agent@port.example", "FW: Result", "See this.", None)
    assert [forward.text for forward in message.forwards] == ["See this.", "It passed."]
    assert OLD in message.quoted


def test_a_forward_in_the_history_of_a_reply_is_history():
    message = reply(
        f"Noted.\n\nOn Tuesday, Buyer wrote:\n> ---- Forwarded message ----\n{QUOTED_LAB}", "Re: Fwd: Result"
    )
    assert (message.text, message.forwards) == ("Noted.", ())
