import pytest

from tests.support import post
from tests.support.office import causes, names, reference

TRUST_COLLEAGUES = '[source]\ntrusted_forwarders = ["ours.example"]'


def forwarded(author, text="The goods for PO-26-1002 are ready for collection on 4 March 2026."):
    head = f"From: <{author}>\nDate: Mon, 2 Mar 2026 at 08:00\nSubject: Goods\nTo: <clerk@ours.example>"
    return f"FYI\n\n---------- Forwarded message ---------\n{head}\n\n{text}\n"


def checked(verdict):
    return {"Authentication-Results": f"mx.ours.example; dmarc={verdict} header.from=kiln.example"}


def test_a_published_action_is_an_event_in_the_contracts_shape(office):
    result = office.process(post.invoice_mail())
    [event] = office.events()
    assert (result["state"], result["disposition"], result["band"]) == ("done", "actioned", "high")
    assert (event["id"], event["item"]) == (result["actions"][0]["id"], result["id"])
    assert event["anchor"] == {"kind": "order", "reference": "PO-26-1001", "method": "body"}
    assert event["payload"] == {"number": "KW-5001", "total": "1200.00", "currency": "USD"}
    assert (event["schema_version"], event["authentication"], event["supersedes"]) == (1, "unchecked", None)
    [document] = event["documents"]
    assert (document["id"], document["type"]) == (result["documents"][0]["processing_key"], "invoice")
    assert (document["form"], document["fields"]["lines"][0]["amount"]) == (None, "1200.00")
    office.import_lines("reference,description,quantity,unit_price\nPO-26-1002,Milk jug,20,10\n")
    page = post.invoice_page("AB-31", "PO-26-1002", title="ORDER CONFIRMATION", label="Confirmation")[:7]
    paper = post.pdf([*page, ["Milk jug", "20", "10.00", "200.00"], "", ["", "", "Total USD", "200.00"]])
    office.process(post.mail("PO-26-1002", "We confirm your order.", files={"AB-31.pdf": paper}))
    [document] = office.events()[1]["documents"]
    assert (document["type"], document["form"]) == ("other", "order_acknowledgement")


@pytest.mark.parametrize(
    ("sent", "sender", "text", "action"),
    [
        (
            "order-1001",
            post.SUPPLIER,
            "We confirm the order as sent, and will ship on 20 April as requested.",
            "order.confirmed",
        ),
        ("ready-1002", post.SUPPLIER, "Production is delayed until 20 March.", "goods.delayed"),
        ("approve-1001", "director@ours.example", "Approved, go ahead.", "approval.granted"),
    ],
)
def test_a_template_claims_its_reply(office, sent, sender, text, action):
    assert names(office.process(post.mail("Re: yours", text, sender=sender, reply_to=f"{sent}@ours.example"))) == [
        action
    ]


@pytest.mark.parametrize(
    ("mail", "state", "disposition"),
    [
        (post.mail("Re: order", "Thank you!", reply_to="order-1001@ours.example"), "done", "no_action_needed"),
        (post.mail("Away", "Back on Monday.", headers={"Auto-Submitted": "auto-replied"}), "done", "no_action_needed"),
        (
            post.mail("News", "Our spring range.", headers={"List-Id": "<news.kiln.example>", "Precedence": "bulk"}),
            "done",
            "no_action_needed",
        ),
        (post.mail("PO-26-1002", "Which glaze would you like?"), "review", "no_rule"),
        (post.ready_mail("PO-26-9999"), "review", "no_anchor"),
    ],
    ids=["thanks", "out of office", "newsletter", "question", "unknown order"],
)
def test_every_exit_writes_its_disposition(office, mail, state, disposition):
    result = office.process(mail)
    assert (result["state"], result["disposition"], result["proposed"]) == (state, disposition, [])
    assert result["reason"]


def test_a_sender_who_is_not_a_party_goes_to_a_person(office):
    result = office.process(post.ready_mail(sender="sales@ki1n.example"))
    assert (result["state"], result["disposition"], causes(result)) == ("review", None, ["sender"])
    assert "looks like kiln.example" in result["reason"]


def test_a_supplier_cannot_pass_its_own_lab_test(office):
    text = "The sample of LOT-26-1001-A has passed all tests and complies with the specification. Report no. AS-2210."
    assert "role" in causes(office.process(post.mail("Test report", text)))
    assert names(office.process(post.mail("Test report", text, sender="reports@assay.example"))) == ["lab.passed"]


def test_a_forwarded_mail_is_believed_only_from_a_trusted_forwarder_and_a_party(office):
    assert "sender" in causes(office.process(post.mail("Fwd", forwarded(post.SUPPLIER), sender="clerk@ours.example")))
    office.configure(f"{TRUST_COLLEAGUES}\n{post.RULES}")
    assert "sender" in causes(office.process(post.mail("Fwd", forwarded("a@x.example"), sender="clerk@ours.example")))
    assert names(office.process(post.mail("Fwd", forwarded(post.SUPPLIER), sender="clerk@ours.example")))


def test_a_party_cannot_borrow_anothers_role_by_forwarding(office):
    text = forwarded(
        "reports@assay.example", "The sample of LOT-26-1001-A has passed all tests and complies with the specification."
    )
    assert "role" in causes(office.process(post.mail("Fwd: Test report", text)))


def test_new_bank_details_go_to_a_person_whatever_else_the_mail_says(office):
    notice = "Our bank details have changed."
    with_invoice = post.mail("Invoice", f"Invoice attached. {notice}", files={"a.pdf": post.invoice()})
    assert "bank_details" in causes(office.process(with_invoice))
    automatic = office.process(post.mail("Away", notice, headers={"Auto-Submitted": "auto-replied"}))
    assert (automatic["state"], automatic["disposition"], office.events()) == ("review", None, [])


def test_money_from_the_network_needs_an_authenticated_sender(office):
    office.configure(POSTROOM_AUTHSERV_ID="mx.ours.example")
    assert causes(office.process(post.invoice_mail("A-1"), trusted=False)) == ["authentication"]
    assert names(office.process(post.ready_mail(), trusted=False)) == ["goods.ready"]
    assert names(office.process(post.invoice_mail("A-2", headers=checked("pass")), trusted=False))
    office.configure(POSTROOM_AUTHSERV_ID="mx.ours.example", POSTROOM_TRUST_UNCHECKED="1")
    assert names(office.process(post.invoice_mail("A-3"), trusted=False))
    assert causes(office.process(post.ready_mail("PO-26-1003", headers=checked("fail")))) == ["authentication"]


def test_a_blocked_senders_files_are_never_opened(office):
    office.configure('[source]\nblocked_senders = ["kiln.example"]')
    result = office.process(post.invoice_mail())
    assert (result["state"], result["actions"]) == ("review", [])
    assert [(each["state"], each["fields"]) for each in result["documents"]] == [("quarantined", {})]


def test_a_bounce_is_shown_against_the_mail_that_we_sent(office):
    bounce = (
        "From: MAILER-DAEMON@ours.example\nSubject: Undelivered Mail Returned to Sender\nMIME-Version: 1.0\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n--b\n\nNo such user.\n'
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; ours.example\n\n"
        "Final-Recipient: rfc822; sales@kiln.example\nAction: failed\nStatus: 5.1.1\n"
        "--b\nContent-Type: message/rfc822\n\nMessage-ID: <order-1001@ours.example>\nSubject: Order\n\n"
        "We confirm the order.\n--b--\n"
    )
    result = office.process(bounce.encode())
    assert (result["automatic"], result["state"], result["proposed"]) == ("bounce", "review", [])
    assert (reference(result), result["anchor"]["method"]) == ("PO-26-1001", "bounce")


def test_a_threshold_for_one_action_holds_back_only_that_one(office):
    office.configure('[deciding.thresholds]\n"goods.ready" = 1.1')
    assert causes(office.process(post.ready_mail())) == ["confidence"]
    assert names(office.process(post.invoice_mail())) == ["invoice.received"]


def test_shadow_mode_decides_everything_and_publishes_nothing(office):
    office.configure(POSTROOM_SHADOW="1")
    assert causes(office.process(post.invoice_mail())) == ["shadow"]
    assert office.events() == []
    office.configure()
    assert names(office.process(post.invoice_mail())) == ["invoice.received"]


def test_three_invoices_for_three_orders_are_three_events(office):
    orders = ["PO-26-1001", "PO-26-1002", "PO-26-1003"]
    files = {f"{place}.pdf": post.invoice(f"KW-600{place}", order) for place, order in enumerate(orders)}
    result = office.process(post.mail("Invoices", "Please find this week's invoices attached.", files=files))
    assert (result["state"], result["anchor"]) == ("done", None)
    found = [(reference(event), event["payload"]["number"]) for event in office.events()]
    assert found == [(order, f"KW-600{place}") for place, order in enumerate(orders)]


@pytest.mark.parametrize(
    ("named", "is_published"), [("LOT-26-1001-A", True), ("PO-26-1001", True), ("PO-26-1002", False)]
)
def test_an_action_is_held_if_its_documents_are_about_another_record(office, named, is_published):
    waybill = post.pdf([["Tide Lines", "", "", "BILL OF LADING"], "B/L no: BL-100222", f"Order: {named}", "Shipper"])
    text = "Please find the shipping documents attached."
    result = office.process(post.mail("Shipping documents SH-26-0301", text, files={"a.pdf": waybill}))
    assert names(result) == ["shipment.documents_received"] if is_published else causes(result) == ["anchor"]


@pytest.mark.parametrize("order", ["PO-26-9999", None])
def test_an_invoice_for_an_unknown_order_does_not_take_its_neighbours(office, order):
    files = {"a.pdf": post.invoice("KW-6001", "PO-26-1001"), "b.pdf": post.invoice("KW-6002", order)}
    result = office.process(post.mail("Invoices", "Please find our invoices attached.", files=files))
    assert result["state"] == "review"
    assert [event["payload"]["number"] for event in office.events()] == ["KW-6001"]


def test_a_purchase_order_named_invoice_is_not_posted_as_one(office):
    order = post.invoice("PO-26-1001", None, title="PURCHASE ORDER", label="Order")
    result = office.process(post.mail("Invoice", "Invoice attached.", files={"invoice.pdf": order}))
    assert (result["documents"][0]["type"], result["actions"]) == ("purchase_order", [])
