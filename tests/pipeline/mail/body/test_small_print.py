import textwrap

import pytest

from tests.support.mails import opened, text

NEWS = "We enclose the order, signed by our manager."
SIGN_OFFS = ["Best regards\nMei Lin", "With warm greetings from all of us at the works\nH. Okafor", "Jonas Wirth"]

#: These are small print with no sign-off before them too.
FOOTERS = [
    "NOTICE: No purchase is binding on the firm until a partner has approved it.",
    "IMPORTANT NOTICE\nQuotations are not offers and may be withdrawn or rejected at any time without notice.",
    "Our employees have no authority to accept, cancel or vary orders by e-mail.",
    "Tern Mills declines all liability for late delivery, and reserves the right to refuse any order.",
    "All sales are governed by our General Conditions of Sale. Conflicting terms are expressly rejected.",
    "The contents of this communication shall not be construed as an acceptance. Orders may be declined.",
    "Sailing times are estimates only. The carrier is not liable if a vessel is delayed or a booking is cancelled.",
    "Internet communications are not secure, and may be intercepted, delayed, lost or destroyed.",
    "Goods remain the property of the seller until they are paid for in full.",
    "All goods are carried under our conditions of carriage, by which liability is limited to GBP 1,300 a tonne.",
    "We process all personal data under Regulation (EU) 2016/679 of 27 April 2016. Consent can be withdrawn.",
    "FRAUD WARNING: If you receive an e-mail saying that our bank details have changed, do not pay.",
    "This is an automated message, please do not reply.",
    "NOTICE: This is a private communication. Nothing in it is binding on the company.",
    "*****\nPrices are subject to change without notice. E&OE.\n*****",
    "Disclaimer: nothing said here is a confirmation. Cancellations are refused once production has begun.",
    "Alle Angebote sind freibleibend. Aufträge gelten erst nach schriftlicher Bestätigung als angenommen.",
    "Es gelten ausschließlich unsere Allgemeinen Geschäftsbedingungen. Abweichende Bedingungen lehnen wir ab.",
    "Aucune commande n'engage la société sans l'accord écrit de la direction.",
    "Ningún pedido será vinculante para la empresa hasta su aprobación por un director.",
    "Nessun ordine è vincolante per la società se non approvato da un amministratore.",
    "Nenhuma encomenda é vinculativa sem a aprovação da gerência.",
    "Aan dit bericht kunnen geen rechten worden ontleend. Orders kunnen worden geweigerd.",
    "Inga beställningar är bindande förrän de har godkänts skriftligen.",
    "Niniejsza wiadomość nie stanowi oferty ani przyjęcia zamówienia.",
    "Hiçbir sipariş yönetim tarafından onaylanmadıkça şirket için bağlayıcı değildir.",
    "Данное сообщение не является офертой и не влечёт обязательств.",
    "Email này có thể chứa thông tin bảo mật.",
    "任何订单未经董事批准，对本公司均无约束力。",
    "このメールには機密情報が含まれている場合があります。",
]
#: These take a sign-off or a title, since a person might write the same.
RULES = [
    "No order is accepted until it has been countersigned by our head office.",
    "Claims for shortages will be rejected unless made within 7 days of delivery.",
    "Delivery dates are approximate only.",
    "We do not accept cancellations by telephone.",
    "Bestellungen werden erst mit unserer Auftragsbestätigung wirksam.",
    "Toute commande est refusée sans acompte.",
]
BANNERS = [
    "WARNING: This message comes from an external source. Do not approve payments on the strength of it.",
    "[EXTERNAL EMAIL] Use caution with the links in this message.",
    "*** EXTERNAL ***",
    "CAUTION: External sender. This message was held and has now been released. Sender verification failed.",
    "This Message Is From an Untrusted Sender\nYou have not previously corresponded with this sender.",
    "Security notice:\nNever open attachments unless you know the sender. Report anything suspicious.",
    "This mail was delayed by a security scan.",
    "ACHTUNG: Diese E-Mail stammt von außerhalb der Organisation. Öffnen Sie keine Anhänge.",
    "ATTENTION : ce courriel provient de l'extérieur. Ne cliquez sur aucun lien.",
    "PRECAUCIÓN: Este correo procede de fuera de la organización. No abra archivos adjuntos.",
    "ATTENZIONE: questa e-mail proviene dall'esterno. Non aprire gli allegati.",
    "CUIDADO: este e-mail veio de fora da organização. Não clique em links.",
    "LET OP: deze e-mail komt van buiten de organisatie. Klik niet op links.",
    "UWAGA: ta wiadomość pochodzi spoza organizacji.",
    "DİKKAT: Bu e-posta kurum dışından gönderilmiştir.",
    "注意：此邮件来自公司外部，请勿点击链接。",
]
LOOK_ALIKES = [
    "NOTICE: the mill is shut for repairs and nothing can ship.",
    "Important: shipment will only leave once the balance is paid.",
    "Goods will not be released until payment is received.",
    "Warning: vessel delayed by typhoon.",
    "Samples failed the lead test, so sale in the EU is prohibited.",
    "Payment held by the bank for a fraud check.",
    "Confidential: we lost our export licence.",
    "Container under customs lien over unpaid duty.",
    "Order accepted subject to our terms and conditions.",
    "Quote is non-binding.",
    "NOTICE: your shipment is delayed to 3 May.",
    "NOTICE: your shipment is delayed, and we accept no liability for that.",
    "Note: our bank details have changed.",
    "IMPORTANT: please use our new bank account for all payments, because of fraud.",
    "NOTICE: All orders are suspended until further notice.",
    "NOTICE: All deliveries are delayed by the strike at the port.",
    "IMPORTANT NOTICE: The company has ceased trading and no contract is binding.",
    "P.S. No order is binding until the deposit is in.",
    "P.S. This email is confidential, as the factory does not know yet.",
    "This order is not binding on us until the price is agreed.",
    "This quotation is subject to our terms and conditions.",
    "We cannot accept the order under those terms and conditions.",
    "We reject the claim and deny all liability.",
    "Please treat this email as our legally binding acceptance.",
    "This email constitutes formal notice of cancellation.",
    "All prices rise by 4% on 1 June, without further notice.",
    "All prices are ex works and exclude VAT.",
    "All cartons are packed and only await the truck.",
    "Goods are on hold until payment arrives.",
    "The container was scanned by customs and is held.",
    "The goods remain our property, as nothing was paid.",
    "No deliveries will be made next week unless we are paid.",
    "Are all orders subject to these terms and conditions?",
    "WARNING: the attachment of this message was removed, since it held a virus.",
    "Our liability for order 44710 is limited.",
    "All payments must go only to GB29 NWBK 6016 1331 9268 19.",
    "All payments must go only to account 31926819.",
    "HINWEIS: Ihre Bestellung ist noch nicht verbindlich, da die Anzahlung fehlt.",
    "Hinweis: Alle Preise sind ab 1. März verbindlich.",
    "AVIS : votre commande est annulée, sans engagement de notre part.",
    "AVISO: su pedido no es vinculante porque falta el anticipo.",
    "注意：贵司的订单延期，我司不承担运费。",
]


def forms(*paragraphs):
    """The same words as they are typed, wrapped by a program, and in two kinds of HTML."""
    lines = [paragraph.split("\n") for paragraph in paragraphs]
    yield "\n\n".join(paragraphs)
    yield "\n\n".join("\n".join(textwrap.fill(line, 66, break_on_hyphens=False) for line in each) for each in lines)
    yield text("".join(f"<p>{'<br>'.join(each)}</p>" for each in lines), "html")
    yield text("".join(f"<div>{line}</div>" for each in lines for line in each), "html")


def said(content):
    return " ".join(opened(content).text.split())


@pytest.mark.parametrize("footer", [*FOOTERS, *RULES])
def test_a_footer_under_a_sign_off_is_no_news(footer):
    for sign_off in SIGN_OFFS:
        for content in forms(NEWS, sign_off, footer):
            assert said(content) in (NEWS, f"{NEWS} Jonas Wirth")
            assert footer.split()[-1] in opened(content).signature


@pytest.mark.parametrize("footer", FOOTERS)
def test_a_footer_needs_no_sign_off(footer):
    assert {said(content) for content in forms(NEWS, footer)} == {NEWS}


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_in_everyday_words_is_the_senders_own_unless_it_is_set_apart(rule):
    assert said(f"{NEWS}\n\n{rule}") == f"{NEWS} {rule}"
    assert said(f"{NEWS}\n\n__________\n{rule}") == NEWS


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("news", ["Approved.", "Dear Sam,\nDo not ship yet."])
def test_a_banner_is_no_news(banner, news):
    assert {said(content) for content in forms(banner, news)} == {" ".join(news.split())}


@pytest.mark.parametrize("news", LOOK_ALIKES)
def test_news_is_kept_wherever_it_stands(news):
    places = [
        (news,),
        (news, NEWS),
        (BANNERS[0], news),
        (NEWS, news),
        (NEWS, SIGN_OFFS[0], news),
        (NEWS, SIGN_OFFS[0], news, FOOTERS[0]),
        (NEWS, SIGN_OFFS[0], FOOTERS[0], news),
    ]
    for paragraphs in places:
        for content in forms(*paragraphs):
            assert " ".join(news.split()) in said(content), paragraphs


def test_a_table_under_the_name_is_kept_whole():
    table = "<table><tr><td>Item<td>Price<tr><td>Mugs<td>1.20</table>"
    message = opened(text(f"<p>{NEWS}</p>Regards<br>Mei Lin{table}{FOOTERS[0]}", "html"))
    assert message.text == f"{NEWS}\n\nItem\tPrice\nMugs\t1.20"


@pytest.mark.parametrize(
    "banner",
    [
        "Sender is not in your contact list. Be careful with requests to approve or pay.",
        "ALERT: The sender of this message could not be verified. Delivery was delayed.",
        "NOTE: Message released from quarantine by the administrator.",
        "Sie erhalten nicht häufig E-Mails von a@b.example. Erfahren Sie, warum dies wichtig ist",
    ],
)
def test_above_the_greeting_it_takes_less(banner):
    assert said(f"{banner}\n\nDear Sam,\n\n{NEWS}") == f"Dear Sam, {NEWS}"


@pytest.mark.parametrize("gap", ["\n\n", f"\n\n{SIGN_OFFS[0]}\n\n"])
def test_what_may_be_a_footer_is_read_and_named(gap):
    doubtful = "Such things are decided by the board, and legally so."
    message = opened(f"{NEWS}{gap}{doubtful}\n\nP.S. Your order has left the works.")
    assert doubtful in message.text
    assert message.afterwords == (doubtful,)


def test_the_titles_of_a_notice_set_nothing_apart():
    notice = (
        "Tern Lines\nCustoms Status Update\n----------\nStatus: goods released\nCollection is possible at any time."
    )
    assert (opened(notice).text, opened(notice).afterwords) == (notice, ())


def test_terms_above_the_sign_off_are_the_senders_own():
    body = f"{NEWS}\n\nNo order is binding until the deposit is in."
    assert opened(f"{body}\n\n{SIGN_OFFS[0]}").text == body


def test_a_gateways_tag_goes_and_the_words_after_it_stay():
    assert opened("[EXTERNAL] Approved.").text == "Approved."


def test_a_footer_of_many_pages_is_no_news():
    assert opened(f"{NEWS}\n\n{SIGN_OFFS[0]}\n\n{' '.join(FOOTERS[2:9] * 8)}").text == NEWS
