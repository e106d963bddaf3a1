from tests.support import post

ORDERS = "kind,reference,parties\norder,PO-10482,kiln.example;van.example\norder,PO-010777,kiln.example\n"


def test_a_bare_number_names_an_order_only_as_its_own_party_writes_one(office):
    office.import_records(ORDERS)
    naming = [
        "10482 has left.",
        "An update on 10482: it is packed.",
        "Your order 10482",
        "Your ref: 10482",
        "Thanks for #10482.",
    ]
    others = [
        "We have made 10482 mugs.",
        "We can supply 10482.",
        "10482 pcs are packed.",
        "It comes to EUR 10482.",
        "The total is 10482",
        "Werkstrasse 4\n10482 Berlin",
        "Springfield, NY 10482",
        "Ring 01632 10482 and ask.",
        "Tel: 10482",
        "Invoice 10482 is attached. 10482 is due in May.",
        "Our order 10482 is packed.",
        "Sales order 10482. 10482 has left.",
    ]
    expected = dict.fromkeys(naming, "PO-10482") | dict.fromkeys(others) | {"Order 10777 is late": "PO-010777"}
    assert {text: office.anchor(post.mail(text=text)) for text in expected} == expected
    assert office.anchor(post.mail("10482")) == "PO-10482"
    assert office.anchor(post.mail(text="Your order 10482", sender="a@loom.example")) is None
    assert office.anchor(post.mail(text="10482 has left.", sender="a@van.example")) is None
    assert office.anchor(post.mail(text="Order 10482 has left.", sender="a@van.example")) == "PO-10482"
    # The second order's news must not be taken for the first's.
    assert office.anchor(post.mail(text="PO-26-1002 and 10482 are packed.")) is None
