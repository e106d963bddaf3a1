import pytest

from pipeline.core.settings.validation import SensitivePolicies
from pipeline.documents.sensitive.scanning import check_sensitive
from tests.support.inspecting import finding
from tests.support.post import pdf

CARD = "4111 1111 1111 1111"

# The numbers are made up, or are the specimens that their issuers publish.
FOUND = {
    "card_number": [
        f"VISA {CARD} 12/29",
        "5555-5555-5555-4444.",
        "7,4111111111111111,12",
        "卡号378282246310005",
        CARD.replace(" ", "\xa0"),
    ],
    "national_id": [
        "078-05-1120",
        "SSN:\n078051120",
        "AB 12 34 56 C",
        "NI number AB123456C",
        "身份证11010519491231002X",
        "2 55 08 14 168 025 38",
        "DNI 12345678Z",
        "RSSMRA85T10A562S",
        "BSN 111222333",
        "Steuer-ID 86 095 742 719",
        "SIN: 046 454 286",
        "Aadhaar 2345 6789 0124",
        "529.982.247-25",
    ],
    "passport": ["L898902C36UTO7408122F1204159ZE184226B<<<<<10", "Passport no. C01X00T47"],
    "credential": ["-----BEGIN RSA " + "PRIVATE KEY-----", "key AKIA" + "ABCDEFGHIJKLMNOP"],
    "bank_account": ["IBAN GB82 WEST 1234 5698 7654 32", "BE68 5390 0754 7034 BIC GEBABEBB"],
}
HARMLESS = [
    "4111 1111 1111 1112",
    "Order PO-4111111111111111",
    "0.4111111111111111",
    "4111\t1111\t1111\t1111",
    "EAN 4006381333931",
    "**** **** **** 1111",
    "Tel. 212-555-0142, part 078-05-1120-4",
    "Customer 111222333, lot AB123456C, 12345678Z",
    "IBAN DE95 4111 1111 1111 1111 00",
    "Passport number: pending",
]


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in FOUND.items() for text in texts])
def test_each_kind_is_found(kind, text):
    assert check_sensitive(f"Hello\n{text}\nThanks", SensitivePolicies(bank_account="flag"))[1] == (kind,)


@pytest.mark.parametrize("text", HARMLESS)
def test_trade_numbers_of_a_like_shape_are_not(text):
    assert check_sensitive(text, SensitivePolicies())[1] == ()


@pytest.mark.parametrize(("policy", "state"), [("flag", "done"), ("review", "review"), ("quarantine", "quarantined")])
def test_the_strictest_policy_decides_and_the_value_is_not_repeated(inspect, policy, state):
    result = inspect(pdf([f"Card {CARD}", "078-05-1120"]), settings={"sensitive": {"card_number": policy}})
    assert (result.state, result.sensitive) == (state, ("card_number", "national_id"))
    assert (
        finding(result, "sensitive_data").detail == "It holds: payment card number (1), US social security number (1)."
    )
    assert (result.content is None) == (policy == "quarantine")


def test_a_kind_can_be_switched_off():
    assert check_sensitive(CARD, SensitivePolicies(card_number="off"))[1] == ()
