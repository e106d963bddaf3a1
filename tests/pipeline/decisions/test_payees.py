from types import SimpleNamespace

import pytest
from stdnum import iban

from pipeline.decisions.payees import accounts_of, not_among
from pipeline.item.content import Content
from pipeline.item.dossier import Document
from pipeline.item.fields import Typing
from pipeline.item.message import Forward, Message
from tests.support import post
from tests.support.einvoices import ubl
from tests.support.office import causes, names
from tests.support.papers import doubts, invoice, printed, read, values, workbook

RO, GB, DE = "RO63BTRLEURCRT0123456701", "GB82WEST12345698765432", "DE89370400440532013000"
MT, FR, NO = "MT84MALT011000012345MTLCAST001S", "FR1420041010050500013M02606", "NO9386011117947"

NAMED = {
    "Please pay to IBAN RO63 BTRL EURC RT01 2345 6701": [RO],
    "use ro63 btrl eurc rt01 2345 6701 from now on": [RO],
    "RO63-BTRL-EURC-RT01-2345-6701": [RO],
    "RO 63 BTRL EUR CRT 01234567 01.": [RO],
    "IBAN:RO63BTRLEURCRT0123456701BIC:BTRLRO22": [RO],
    "The account is RO63 BTRL EURC\nRT01 2345 6701, thank you": [RO],
    "RO63 BTRL\nEURC RT01\n2345 6701": [RO],
    "IBAN | RO63 | BTRL | EURC | RT01 | 2345 | 6701": [RO],
    "账号RO63BTRLEURCRT0123456701谢谢": [RO],
    "R O 6 3 B T R L E U R C R T 0 1 2 3 4 5 6 7 0 1": [RO],
    "Words. " * 400 + "Send it to RO63 BTRL EURC RT01 2345 6701 " + "and more " * 200: [RO],
    "MT84 MALT 0110 0001 2345 MTLC AST0 01S": [MT],
    "NO93 8601 1117 947 or DE89.3704.0044.0532.0130.00": [NO, DE],
    "IBAN GB82 WEST 1234 5698 7654 33": [GB[:-1] + "3"],
    "Send it to GB82 WEST 1234 5698 7654 33 today": [GB[:-1] + "3"],
    "IBAN GB82 WEST 1234 5698 7654 and thanks": [GB[:-2]],
    "IBAN: MA64 0115 1900 0001 2050 0053 4921": ["MA64011519000001205000534921"],
    "Sort code 20-30-40, account number 55667788": ["203040/55667788"],
    "Account no: 55667788\nSort code: 20 30 40": ["203040/55667788"],
    "Kindly use 20-30-40 55667788 this month": ["203040/55667788"],
    "Sort code and account: 20-30-40 / 55667788": ["203040/55667788"],
    "S/C 203040 A/C 55667788": ["203040/55667788"],
    "Routing 021000021, Account 4455667788": ["021000021/4455667788"],
    "ABA# 021000021  Acct# 4455667788": ["021000021/4455667788"],
    "BSB 062-000 Acc 1234 5678": ["062000/12345678"],
    "A/c No. 50200012345678, IFSC HDFC0001234": ["50200012345678"],
    "Bankgiro 5050-1055": ["50501055"],
    "Plusgiro: 12 34 56-7": ["1234567"],
    "RIB : 30004 00123 00012345678 12": ["30004001230001234567812"],
    "Kto.-Nr. 1234567, BLZ 500 105 17": ["50010517/1234567"],
    "CLABE 002010077777777771": ["002010077777777771"],
    "Kontonummer 1234.56.78903": ["12345678903"],
    "Nr konta: 61 1090 1014 0000 0712 1981 2874": ["61109010140000071219812874"],
    "开户行:中国银行 账号:6217 0012 3456 7890": ["6217001234567890"],
    "振込先 みずほ銀行 本店 普通 1234567": ["1234567"],
    "HSBC Hong Kong 812-345678-838": ["812345678838"],
    "Harbour Bank, Leeds branch, 55667788": ["55667788"],
    "Beneficiary: Kiln Works\nHang Seng Bank\n812-345678-838": ["812345678838"],
    "Kindly use 812-345678-838 at HSBC for this one.": ["812345678838"],
    "Please remit to 812-345678-838.": ["812345678838"],
    "Please pay invoice 20260417 into our account 812345678838": ["812345678838"],
    "Please send the payment to our account\n812345678838 by Friday": ["812345678838"],
    "Our account number is 812345678838.": ["812345678838"],
    "Kindly send the funds here: 812-345678-838": ["812345678838"],
    "Bank of China (Hong Kong) Ltd, Sheung Wan Branch, Hong Kong 01287512345678": ["01287512345678"],
    f"IBAN: {GB}\nAlternatively 812-345678-838": [GB, "812345678838"],
    "*IBAN:* *DE89* *3704* *0044* *0532* *0130* *00*": [DE],
    "Číslo účtu: 123456789/0800": ["1234567890800"],
    "Bank: OCBC\nAccount No: OSA11007654321": ["OSA11007654321"],
    "Bank\tCurrency\tAccount\nHSBC\tUSD\t812-345678-838\nDBS\tSGD\t072-901234-5": ["812345678838", "0729012345"],
    "Bank name:   Harbour Bank\nAccount name:   Kiln Works\nAccount:   55667788": ["55667788"],
    f"IBAN {GB}, or from the US: routing 021000021 account 4455667788": [GB, "021000021/4455667788"],
    f"Sort code 12-34-56  Account 98765432  IBAN {GB}": [GB],
    f"Sort code 65-43-21  Account 98765432  IBAN {GB}": [GB, "654321/98765432"],
    f"Sort code 12-34-56  Account 11112222  IBAN {GB}": [GB, "123456/11112222"],
    f"Kto. 532013000, BLZ 370 400 44, IBAN {DE}": [DE],
    f"RIB 20041 01005 0500013M026 06\nIBAN {FR}": [FR],
}
NO_ACCOUNTS = [
    "VAT no GB 123 4567 89, company no. 01234567, EORI GB123456789000",
    "VAT NL123456789B01, SE556677889901, FR 60 421938861",
    "Please pay by bank transfer, quoting 20260417.",
    "Please pay by bank transfer. Payment reference: 1234567890123",
    "Please pay invoice 20260417 for order 4500012345.",
    "Please pay INV-20260417 by 2026-04-17.",
    "Please transfer 12 500 000 IDR or EUR 1.234.567,89 or 12345678.90",
    "For our bank details call 020 7946 0018",
    "Ask your bank, or us on +44 20 7946 0018",
    "Harbour Bank\nTel: 020 7946 0018\nFax 020 7946 0019",
    "Accounts department 020 7946 0018",
    "Ann Lee, Accounts\n020 7946 0018",
    "Payment is by bank transfer.\nCustomer account no: 55667788",
    "Your account number is 55667788. Please pay by Friday.",
    "Account no: 55667788\nInvoice date: 2 March 2026",
    "Sent by DHL account 951234567, tracking 1234567890. Please pay by transfer.",
    "Remit to: Kiln Works, PO Box 12345678, Chicago, IL 60693-1234",
    "South Bank Road, order 4500012345",
    "Bank account ending in 5432, ****98765432, DE89 **** **** 3000",
    "Bitte überweisen Sie unter Angabe der Rechnungsnummer 20260417. Steuernummer 201/113/40209",
    "Bankgiro se nedan, OCR 1234567890123",
    "RF18 5390 0754 7034 is the reference for your transfer",
    "Creditor ID DE98ZZZ09999999999, bank mandate 1234567890",
    "Our ref.  Date\nBG261104  2 March 2026",
    "Account number   Please pay by\n88 2041 7736     2 March 2026",
    "Please pay 20260417 and 20260418 this week",
    "Statement for account 55667788. Please pay the balance.",
    "Bank House, 12 High St, Leeds\n0113 496 0018",
    "Pay at your bank: https://pay.example/?id=123456789012",
    "A/C: 0048213\nCust O/N: 4500012345",
    "Container MSCU 1234567, UPS 1Z999AA10123456784, post RB123456785GB",
]


def document(content, type="invoice", name="a"):
    typing, reading = Typing(type, 1.0, "", ""), read(content, type)
    return Document(name, name, "", None, "done", content=content, typing=typing, reading=reading)


def accounts(text="", own=(), others=()):
    files = (*own, *others)
    dossier = SimpleNamespace(message=Message(), new_text=text, forwards=(), attachments=files, documents=files)
    return accounts_of(own, dossier)


@pytest.mark.parametrize("text", NAMED, ids=lambda text: text[-50:])
def test_an_account_is_found_in_a_mail_and_on_a_page(text):
    assert accounts(text) == set(NAMED[text])
    if len(text) < 200:
        assert accounts(own=[document(invoice(f"Total  5.00\n\n{text.expandtabs(18)}"))]) == set(NAMED[text])


@pytest.mark.parametrize("text", NO_ACCOUNTS)
def test_other_numbers_are_no_accounts(text):
    assert accounts(text) == accounts(own=[document(invoice(f"Total  5.00\n\n{text}"))]) == set()


def test_a_bare_account_counts_in_a_mail_but_on_an_invoice_it_is_the_customers():
    text = "Please use account 41234567 from now on."
    assert (accounts(text), accounts(own=[document(invoice(text))])) == ({"41234567"}, set())


def test_prose_that_passes_an_ibans_check_is_no_account():
    words = "JUNE 2026 AT THE LATEST PLEASE"[:29]
    digits = iban.calc_check_digits(f"BY00{words}")
    assert iban.is_valid(f"BY{digits}{words}")
    assert accounts(f"BY {digits} {words}") == set()


def test_an_account_beside_an_iban_is_a_field_unless_it_is_the_same_one():
    reading = read(invoice(f"Total  £5.00\n\nIBAN {GB}\nAccount 98765432\nUSD account 11112222\nEUR account 33334444"))
    assert (values(reading, "iban", "account", "other_accounts"), doubts(reading)) == ((GB, "11112222", "33334444"), {})


def test_every_means_of_payment_in_an_einvoice_counts_and_so_does_its_note():
    means = "<a:PaymentMeans><a:PayeeFinancialAccount><b:ID>{}</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>"
    text = ubl().replace("<a:PaymentMeans>", means.format("5050-1055") + means.format("55667788") + "<a:PaymentMeans>")
    content = Content("Harbour Bank\n4000001123452\nOr pay to HSBC 812-345678-838", xml=(text,))
    assert accounts(own=[document(content)]) == {DE, "50501055", "55667788", "812345678838"}


def test_under_a_forwarded_mail_its_authors_signature_counts_and_not_the_forwarders():
    forward = Forward("ann@kiln.example", "", "", signature=f"IBAN {DE}")
    dossier = SimpleNamespace(message=Message(signature=f"IBAN {GB}"), forwards=(forward,), author=forward.sender)
    vars(dossier).update(new_text="", attachments=(), documents=())
    assert accounts_of([], dossier) == {DE}


def test_any_attachment_counts_but_another_suppliers_bill():
    def bill(tax_id, account, name):
        return document(invoice(f"Total  5.00\n\nVAT no: {tax_id}\nIBAN {account}"), name=name)

    listed = document(workbook(List="Bank|Account no\nHSBC|812345678838"), "packing_list", "b")
    proforma = document(printed(f"!PROFORMA\nIBAN {NO}"), "proforma_invoice", "c")
    others = [listed, proforma, bill("GB111111111", RO, "d"), bill("GB222222222", DE, "e")]
    assert accounts(own=[bill("GB111111111", GB, "a")], others=others) == {GB, RO, NO, "812345678838"}


@pytest.mark.parametrize(
    ("account", "accepted", "is_new"),
    [
        ("203040/55667788", "55667788", False),
        ("203040/55667788", "20304055667788", False),
        ("55667788", "USD55667788", False),
        ("55667788", "203040/55667788", False),
        ("123456/98765432", GB, False),
        (GB, "123456/98765432", False),
        (GB, "98765432", True),
        ("999999/55667788", "203040/55667788", True),
        ("55667789", "55667788", True),
        (DE, GB, True),
        ("55667788", "", True),
    ],
)
def test_an_account_is_new_unless_it_is_a_form_of_an_accepted_one(account, accepted, is_new):
    assert bool(not_among([account], [accepted])) == is_new


def test_any_other_account_holds_the_mail_and_other_numbers_do_not(office):
    def with_note(number, note):
        return post.mail("Invoice", f"Invoice attached. {note}", files={"a.pdf": post.invoice(number, iban=GB)})

    assert causes(office.process(with_note("A-1", f"IBAN {GB[:-1]}3"))) == ["bank_details"]
    assert names(office.process(with_note("A-2", "Thank you.")))
    assert causes(office.process(with_note("A-3", "HSBC Hong Kong 812-345678-838"))) == ["bank_details"]
    assert names(office.process(with_note("A-4", "Sort code 12-34-56, account 98765432. Tel 020 7946 0018")))


def test_a_bill_that_shows_fewer_accounts_leaves_the_others_accepted(office):
    def with_note(number, note):
        return post.mail("Invoice", f"Invoice attached. {note}", files={"a.pdf": post.invoice(number)})

    both = f"IBAN {GB}, USD account 11112222"
    notes = (both, "Bank account 98765432", both)
    assert all(names(office.process(with_note(f"A-{place}", note))) for place, note in enumerate(notes, 1))
