import pytest

from pipeline.meaning import announces_bank_change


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
        "Please don't forget our bank details have changed.",
        "Do not forget that we have a new IBAN.",
        "N'oubliez pas notre nouveau RIB.",
        "No olvide nuestra nueva cuenta bancaria.",
        "We no longer bank with the same house.",
        "We are no longer with our old bank.",
        "Note the new a/c details below.",
        "Bitte überweisen Sie nicht mehr auf das alte Konto.",
        "Our bank details are not the same as last time.",
        "The account on the invoice is not valid any more.",
        "Our account cannot receive funds at the moment.",
        "Please pay the balance to our subsidiary's account in Hong Kong.",
        "Please disregard the bank details on the invoice and use these.",
        "The bank details on the invoice are wrong.",
        "Please update your system with the bank details below.",
        "Without delay please switch to our new account.",
        "Note that our bank details have changed following a fraud.",
        "Payments should now go to the account below.",
        "Please use the corrected IBAN below.",
        "Prices are unchanged, but our bank details have changed.",
        "Terms remain as before, but please pay to our new account.",
        "The amount is unchanged and our IBAN has changed.",
        "The IBAN has changed, the BIC is unchanged.",
        "The bank details are unchanged except that the IBAN has changed.",
        "Der Betrag bleibt unverändert, aber unsere Bankverbindung hat sich geändert.",
        "Ab Mai gilt eine neue Bankverbindung.",
        "À partir du 1er mai, nos coordonnées bancaires changent.",
        "Due to attempts at fraud, please pay to our new account.",
        "After a cyber attack we have switched banks.",
        "Wegen eines Betrugsversuchs hat sich unsere Bankverbindung geändert.",
        "Suite à une fraude, voici notre nouveau RIB.",
        "Por un intento de fraude, nuestra cuenta bancaria ha cambiado.",
        "Dopo una truffa abbiamo cambiato banca.",
        "Na fraude is ons rekeningnummer gewijzigd.",
        "Our new bank details are below, should you get the chance to pay today.",
        "Please update your account details for us.",
        "The rebate is credited to your account, and the rest goes to our new bank account.",
        "Do not pay to the old account, or it cannot be credited to your account.",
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
        "Please do not forget to quote the invoice number to your bank.",
        "We have no new bank details.",
        "Please pay to the account below.",
        "Your account is now overdue.",
        "Do not pay this note, as the sum is credited to your account.",
        "It will be refunded to your account instead.",
        "It is credited to your customer account, and is no longer due.",
        "Do not pay this, we have put it on your trade account.",
        "Do not remit: your account has been credited.",
        "Please do not pay, it is debited from your account.",
        "The bank cannot receive the documents today.",
        "Please check that the bank details are correct.",
        "Our bank account has no change, same as always.",
        "Bankverbindung unverändert, Adresse geändert.",
        "Beware of mails claiming that our bank details have changed.",
        "Please ignore any mail that says our bank details have changed.",
        "Vorsicht vor Betrug: Mails, wonach sich unsere Bankverbindung geändert hat, stammen nicht von uns.",
        "Wir teilen Ihnen niemals per E-Mail eine neue Bankverbindung mit.",
        "Attention aux fraudes au changement de RIB.",
        "Non comunicheremo mai un nuovo IBAN via email.",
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
