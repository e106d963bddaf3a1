import pytest

from pipeline.understanding import announces_bank_change


@pytest.mark.parametrize(
    "text",
    [
        "Our bank details have changed.",
        "We have a new IBAN.",
        "Please use the following account from now on.",
        "Kindly remit to our Hong Kong account, as the usual one is being audited.",
        "Do not pay to the account on the invoice.",
        "We've moved our banking to another house.",
        "Our receivables have been assigned to a factor.",
        "Because of a fraud attempt, our bank details have changed.",
        "Our b\u200bank details have changed.",
        "Bitte beachten Sie unsere neue Bankverbindung.",
        "Nos coordonnées bancaires ont changé.",
        "Nuestra cuenta ha cambiado.",
        "Ons rekeningnummer is gewijzigd.",
        "Banka bilgilerimiz değişti.",
        "我司收款账户已变更。",
    ],
)
def test_an_announcement_is_found_with_its_words(text):
    assert announces_bank_change(f"Hello.\n{text}\nRegards") == text.replace("\u200b", "")


@pytest.mark.parametrize(
    "text",
    [
        "We will never change our bank details by email.",
        "If you receive a mail saying that our bank details have changed, call us.",
        "Our bank details have not changed.",
        "Bank details unchanged.",
        "Please pay to our usual account.",
        "Our bank details are on the updated invoice.",
        "The bank is closed on Monday.",
        "Your new account manager is away over the bank holiday.",
        "Funds in the escrow account are frozen until the dispute ends.",
    ],
)
def test_a_denial_a_warning_or_other_talk_of_banks_is_no_announcement(text):
    assert announces_bank_change(text) is None


def test_an_announcement_cannot_hide_at_the_end_of_a_long_text():
    assert announces_bank_change("Terms apply. " * 4_000 + "Our bank details have changed.")
