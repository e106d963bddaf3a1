import pytest

from pipeline.meaning.guessing import ReferenceAnswer, backs
from pipeline.records.anchoring import index
from tests.support import post
from tests.support.office import names, reference

RECORDS = """\
kind,reference,aliases,parties
order,10484,55123;770012345678,kiln.example
order,104850,,kiln.example
order,K2041,,kiln.example
shipment,300417,,kiln.example
escrow,482130,,kiln.example
invoice,900771,,kiln.example
customer,660214,,kiln.example
ticket,7731,,kiln.example
"""
SOMETHING_ELSE = """
    Invoice number {}; Invoice no. {}; Invoice #{}; Our invoice {}; INV {}; Invoice No\t{}; Invoice number is {}
    Tax invoice ref: {}; Credit note no. {}; Proforma invoice no {}; Quote no. {}; Quotation {}; Customer no. {}
    Account number: {}; VAT no. {}; VAT GB {}; Tel. no. {}; Phone: +44 (0) 20 {}; Fax {}; Postcode {}; ZIP code: {}
    Amount: {}; Order total {}; Qty {}; Order quantity: {}; No. {} pcs; Part no. {}; Item # {}; SKU {}; Serial no. {}
    Tracking number {}; AWB no. {}; Booking no. {}; Sales order no. {}; Delivery note no. {}; Report no. {}
    Rechnungsnummer: {}; Rechnung Nr. {}; Rechnungs-Nr. {}; Kunden-Nr. {}; Art.-Nr. {}; Angebot Nr. {}; Menge: {}
    Facture n° {}; N° de facture : {}; N° client {}; Devis n° {}; Numéro de suivi : {}; Code postal {}; Avoir n° {}
    Factura nº {}; Número de cliente: {}; Teléfono {}; Cantidad {}; Fattura n. {}; Codice cliente {}; Partita IVA {}
    Factuurnummer {}; Klantnummer: {}; Artikelnummer {}; Fatura nº {}; Quantidade: {}; Faktura nr {}; Nr klienta {}
    Fakturanummer {}; Kundnummer {}; Fatura No: {}; Müşteri No: {}; 发票号码：{}; 快递单号：{}; 客户编号{}; 数量：{}
    請求書番号 {}; 電話番号 {}; 〒{}; Shenzhen {}, China; Singapore {}; Batch no. {}; PIN: {}
    We can order {} pieces; Your order: {} pcs; Bestellung {} Stück; Order {}kg; Invoices 9983, {}; Invoices 98 and {}
    Rechnungen 977, 2026-4 und {}; Tracking numbers 88123456, {}"""
LAID_OUT = [
    "Invoice no.\n{}",
    "Invoice number\n\n{}",
    "Invoice No. Date Order No.\n{} 02/03/2026 verbal",
    "| Invoice no | Order |\n|---|---|\n| {} | verbal |",
    "T +44 20 {}",
    "Invoice no\tDate\tYour order\n{}\t2 March\tverbal",
    "Your order\tInvoice no\nverbal\t{}",
    "Date   Invoice   Order\n1 March   5512   none\n2 March   {}   none",
    "Part no\tDescription\tQty\n1182\tJar\t5\n{}\tLid\t7",
    "Part no\tDescription\tUnit\tQty\n1182\tJar\tbox\t5\n2210\tLid\t{}",
    "Your order: verbal\tInvoice no: {}",
    "Invoice no. {0}\nPlease quote reference {0} when you pay.\nNo. {0}, page 2",
    "Invoices {0} and {0}",
]
A_REFERENCE = """
    Order {}; Your order no.: {}; PO {}; Customer order no. {}; Customer ref: {}; Invoice 77 for order {}; No. {}
    Invoice no. 5512, order {}; Ihre Bestellung Nr. {}; Bestellnummer {}; Auftrag {}; Votre commande n° {}; Pedido {}
    Ordine n. {}; Uw ordernummer {}; Zamówienie nr {}; Sipariş No: {}; 订单号：{}; 注文番号 {}; Our order no. {}
    Order {} 500 pcs; Order {} EUR 90; Invoice no. {0} for your order {0}; Please quote ref {}
    Order {} pallets are ready; Order {}\nUnits in stock; Order {} pieces: 40; Order {}\tpcs; Orders 77 and {}
    Invoice no\tYour order\n5512\t{}; Invoice no\t5512\tOrder\t{}; Type\tOrder no\nInvoice\t{}"""


def forms(written):
    return [each.strip() for line in written.strip().split("\n    ") for each in line.split("; ")]


@pytest.fixture
def named(office):
    office.import_records(RECORDS)

    def written(text):
        with office.runtime.reading() as connection:
            shapes = office.runtime.shapes.at(connection, index.edition(connection))
            return [each.written for each in index.look_up(connection, {"": text}, shapes).named[""].mentions]

    return written


def test_a_number_that_is_called_something_else_is_no_reference(named):
    texts = [form.format(number) for form in (*forms(SOMETHING_ELSE), *LAID_OUT) for number in ("10484", "104850")]
    assert [text for text in texts if named(text)] == []


def test_one_that_is_called_an_order_is(named):
    texts = [form.format(number) for form in forms(A_REFERENCE) for number in ("10484", "104850")]
    texts += ["104850", "Invoice for 104850", "Thanks for the invoice. 104850 is ready", "Packing list 104850"]
    texts += [
        "Please quote 104850",
        "So 104850 is late",
        "Re: 104850",
        "Contract no. 10484",
        "Attached is our invoice\n104850 is ready",
    ]
    texts += ["Invoice No.\tExternal Document No.\n77\t104850", "2\tBrass spare part\t104850\t40", "Bottle cap 104850"]
    texts += ["Part no\tDescription\tCust.Ord\tQty\n1182\t104850\t5"]
    assert [text for text in texts if not named(text)] == []


def test_aliases_and_the_users_own_kinds_stand_under_their_own_labels(named):
    stand = """
    Quote no. 55123; Our sales order 55123; Angebot 55123; Tracking number 770012345678; Booking no: 770012345678
    Shipment no. 300417; Tracking no. 300417; Sendungsnummer 300417; Escrow account no. 482130; Invoice no. 900771
    Rechnung 900771; Customer no. 660214; Account 660214; Ticket 7731; Invoice K2041; Invoice no. PO-26-1002
    Invoice no. KW-7781"""
    fall = "Invoice no. 55123; Tel. no. 55123; Part no. 770012345678; Invoice no. 300417; Qty 900771; Part no. K2041"
    assert [text for text in forms(stand) if not named(text)] == []
    assert [text for text in forms(fall) if named(text)] == []


@pytest.mark.parametrize("number", ["10484", "104850"])
def test_an_invoice_is_not_published_against_the_order_that_has_its_number(office, number):
    office.import_records(RECORDS)
    page = post.invoice_page(number, "verbal")
    untitled = [f"No. {number}" if str(row).startswith("Invoice number") else row for row in page]
    mails = [
        post.mail(f"Invoice {number}", "Our invoice is attached.", files={f"{number}.pdf": post.pdf(page)}),
        post.mail(f"No. {number}", f"Please pay under ref {number}.", files={"scan.pdf": post.pdf(untitled)}),
    ]
    for result in map(office.process, mails):
        assert (reference(result), names(result), result["disposition"]) == (None, [], "no_anchor")
    result = office.process(post.mail(f"Invoice {number}", files={"a.pdf": post.invoice(number, "PO-26-1002")}))
    assert (reference(result), names(result)) == ("PO-26-1002", ["invoice.received"])


def test_an_xml_file_labels_its_numbers_by_their_elements(office):
    office.import_records(RECORDS)
    elements = {
        "<ID>104850</ID>": None,
        "<Address><PostalZone>104850</PostalZone></Address>": None,
        "<SellersItemIdentification><ID>104850</ID></SellersItemIdentification>": None,
        "<ID>104850</ID><OrderReference><ID>104850</ID></OrderReference>": "104850",
    }
    files = ({"a.xml": f'<?xml version="1.0"?><Invoice>{inner}</Invoice>'.encode()} for inner in elements)
    assert [reference(office.process(post.mail(files=each))) for each in files] == list(elements.values())


def test_a_number_in_a_files_name_needs_a_word_that_calls_it_a_reference(office):
    office.import_records(RECORDS)
    found = {"scan_104850.pdf": None, "104850.pdf": None, "INV-104850.pdf": None, "PO_104850.pdf": "104850"}
    found |= {"Order 10484.pdf": "10484", "K2041.pdf": "K2041", "770012345678.pdf": "10484"}
    paper = post.pdf(["A few words on the glaze"])
    assert {name: reference(office.process(post.mail(files={name: paper}))) for name in found} == found


def test_a_model_cannot_make_a_reference_of_an_invoices_number():
    guess = ReferenceAnswer(reference="PO-26-0412", quote="412")
    assert backs(guess, "About order 412")
    assert not backs(guess, "About invoice no. 412")
