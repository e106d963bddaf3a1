import pytest

from pipeline.item.content import Content
from tests.support.einvoices import cii, ubl
from tests.support.papers import doubts, invoice, read, values

NET = "2026-04-01"
PRINTED = {
    "Zahlbar bis 12.03.2026 mit 2% Skonto, bis 01.04.2026 ohne Abzug.": NET,
    "Zahlbar bis 12.03.2026 abzgl. 2 % Skonto oder bis 01.04.2026": NET,
    "Zahlbar bis 12.03.2026 2% Skonto bis 01.04.2026 netto": NET,
    "2% Skonto zahlbar bis 12.03.2026\nZahlbar ohne Abzug bis 01.04.2026": NET,
    "Zahlbar bis 01.04.2026, 2% Skonto bis 12.03.2026": NET,
    "Zahlbar bis 01.04.2026 ohne Skonto": NET,
    "Innerhalb 30 Tagen netto bis 01.04.2026, 3% Skonto innerhalb 10 Tagen bis 12.03.2026": NET,
    "Skonto fällig am   12.03.2026\nNetto fällig am    01.04.2026": NET,
    "Zahlbar bis   12.03.2026   2% Skonto   117,60\nZahlbar bis   01.04.2026   netto       120,00": NET,
    "Fällig am     Skonto    Betrag\n12.03.2026    2 %       117,60\n01.04.2026    0 %       120,00": NET,
    "Payable by 12 March 2026 less 2.5%, or by 1 April 2026 net": NET,
    "Terms 2% disc 10 days net 30 Due date 1 April 2026": NET,
    "Discount\nDue date: 1 April 2026": NET,
    "Discount due date:   12 March 2026\nDue date:            1 April 2026": NET,
    "Due date: 1 April 2026 Discount date: 12 March 2026": NET,
    "Due date   1 April 2026     Discount date   12 March 2026": NET,
    "Discount due date     Net due date\n12 March 2026         1 April 2026": NET,
    "Terms            Discount      Due date\n2/10 Net 30      2.40          1 April 2026": NET,
    "Pay by March 12, 2026 for a 2% discount. Otherwise pay by April 1, 2026.": NET,
    "Pay by 12 March 2026 and save 2%; the full amount is due on 1 April 2026": NET,
    "As one of our valued customers you may pay by 12 March 2026\nand deduct 2%.\n\nDue date: 1 April 2026": NET,
    "Due date   1 April 2026      Discount   0.00": NET,
    "Due date   1 April 2026      Discount 10%   12.00": NET,
    "Due date: 1 April 2026 (2% discount if paid within 10 days)": NET,
    "Due date: 1 April 2026   2% discount if paid within 10 days": NET,
    "Zahlbar bis 01.04.2026 (2% Skonto innerhalb 10 Tagen)": NET,
    "Échéance : 01/04/2026. Pas d'escompte pour paiement anticipé": NET,
    "Échéance : 01/04/2026   Escompte pour paiement anticipé : 0%": NET,
    "Escompte de 2% à régler avant le 12/03/2026\nÉchéance : 01/04/2026": NET,
    "Te betalen voor 12-03-2026 met 2% betalingskorting\nVervaldatum 01-04-2026": NET,
    "Zahlbar bis 12.03.2026 mit 2% Skonto, 30 Tage netto": None,
}


@pytest.mark.parametrize("terms", PRINTED)
def test_the_last_day_of_a_discount_is_not_the_due_date(terms):
    assert values(read(invoice(f"Total  EUR 120.00\n\n\n{terms}")), "due_date") == PRINTED[terms]


def term(day, text="", discount=""):
    block = f"<ApplicableTradePaymentDiscountTerms>{discount}</ApplicableTradePaymentDiscountTerms>"
    due = f"<DueDateDateTime><DateTimeString>{day}</DateTimeString></DueDateDateTime>"
    return f"<SpecifiedTradePaymentTerms><Description>{text}</Description>{due}{block}</SpecifiedTradePaymentTerms>"


def with_terms(*terms):
    head, rest = cii().split("<SpecifiedTradePaymentTerms>")
    return head + "".join(terms) + rest.split("</SpecifiedTradePaymentTerms>")[1]


def in_ubl(*terms):
    written = "".join(f"<a:PaymentTerms>{each}</a:PaymentTerms>" for each in terms)
    return ubl().replace("<b:DueDate>2026-04-03</b:DueDate>", written)


PERCENT, TEN_DAYS = "<CalculationPercent>2</CalculationPercent>", "<BasisPeriodMeasure>10</BasisPeriodMeasure>"
EARLY, LATE = "<b:PaymentDueDate>2026-03-14</b:PaymentDueDate>", "<b:PaymentDueDate>2026-04-03</b:PaymentDueDate>"


@pytest.mark.parametrize(
    "text",
    [
        with_terms(term("20260314", discount=PERCENT), term("20260403")),
        with_terms(term("20260403"), term("20260314", discount=PERCENT)),
        with_terms(term("20260314", "2% Skonto"), term("20260403", "netto")),
        with_terms(term("20260403", discount=TEN_DAYS + PERCENT)),
        with_terms(term("20260403", "30 Tage netto, 2% Skonto bis 14.03.2026")),
        with_terms(term("20260403", "#SKONTO#TAGE=10#PROZENT=2.00#")),
        with_terms(term("20260314", "Bis 14.03.2026 2% Skonto, bis 03.04.2026 ohne Abzug")),
        with_terms(term("20260403", "First half"), term("20260503", "Second half")),
        in_ubl(f"<b:SettlementDiscountPercent>2</b:SettlementDiscountPercent>{EARLY}", LATE),
        in_ubl(f"<b:Note>2% discount</b:Note>{EARLY}", LATE),
    ],
    ids=range(10),
)
def test_an_einvoice_is_due_when_its_net_term_ends(text):
    reading = read(Content("", xml=(text,)))
    assert (values(reading, "due_date"), doubts(reading)) == ("2026-04-03", {})


def test_an_einvoice_whose_only_date_may_end_a_discount_goes_to_a_person():
    reading = read(Content("", xml=(with_terms(term("20260314", discount=PERCENT)),)))
    assert (values(reading, "due_date"), list(doubts(reading))) == (None, ["due_date"])


@pytest.mark.parametrize("label", ["Payable net until", "Payable in full by", "Due without deduction on"])
def test_a_label_that_says_net_gives_the_due_date(label):
    reading = read(invoice(f"Total  EUR 120.00\n\n2% discount until  12 March 2026\n{label}  1 April 2026"))
    alone = read(invoice(f"Total  EUR 120.00\n\n{label}  1 April 2026"))
    assert values(reading, "due_date") == values(alone, "due_date") == "2026-04-01"
