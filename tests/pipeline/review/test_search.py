from sqlalchemy import func, update
from sqlalchemy.dialects.postgresql import array

from models.review import search_entries
from pipeline.review import lexemes, search
from tests.support import post


def test_mail_and_documents_are_found_however_their_words_are_typed(desk):
    invoice = desk.receive(post.invoice_mail())
    visit = desk.receive(post.mail("Visite à l'usine", "请确认 the Zürich trip, order 55512345."))
    found = {
        "stoneware MUG": [invoice],
        "po261001": [invoice],
        "KW 5001": [invoice],
        "1,200.00": [invoice],
        "kiln.example": sorted([visit, invoice]),
        "zurich usi": [visit],
        "确认": [visit],
        "55512": [visit],
        "stoneware zurich": [],
        "": [],
        "' & | ! :* \\ (\0": [],
        "x" * 3000: [],
    }
    assert {typed: sorted(row.id for row in desk.call(search.search, typed)) for typed in found} == found


def finds(desk, typed, **options):
    return [row.id for row in desk.call(search.search, typed, **options)]


NUMBERS = """Our delivery note is DN20260042, tracked as 7712 3456 9981, for PO-26-2001.
HSBC Hong Kong 812-345678-838, Kto.-Nr. 5320130, or DE89 3704 0044 0532 0130 00."""
HIDDEN = ["812-345678-838", "812345678838", "345678", "812 345678 838", "5320130", "5320", "0130", "DE8937040044"]


def test_recipients_and_the_digits_of_a_number_are_found(desk):
    copied = post.mail("PO-26-1002", NUMBERS, headers={"Cc": "Jo <jo.marsh@depot.example>"})
    item = desk.receive(copied, envelope_to=("hidden.copy@ours.example",))
    desk.receive(post.ready_mail("PO-26-1003"))
    typed = ["jo.marsh@depot.example", "Marsh", "hidden.copy", "20260042", "0042", "2600", "DN 2026 0042", "261002"]
    typed += ["771234569981", "3456 9981", "2600 delivery", *HIDDEN]
    assert [each for each in typed if finds(desk, each) != [item]] == []


def test_a_viewer_can_neither_find_nor_confirm_a_masked_number(desk):
    item = desk.receive(post.mail("PO-26-1002", NUMBERS))
    invoice = desk.receive(post.invoice_mail("20260077", total="184200.50", iban=post.IBAN))
    guesses = [*HIDDEN, "HSBC 812", "838", "#5320130", "'#5320130':*", post.IBAN, post.IBAN[:8], "98765432"]
    assert [each for each in guesses if finds(desk, each, masking=True)] == []
    assert all(finds(desk, each) for each in guesses)
    shown = {"HSBC": item, "po 26 1002": item, "1002": item, "PO-26-2001": item, item[:8]: item}
    shown |= dict.fromkeys(("20260077", "0077", "184,200.50", "184200"), invoice)
    assert [typed for typed, wanted in shown.items() if finds(desk, typed, masking=True) != [wanted]] == []
    desk.add_users()
    pages = [desk.visitor(name).page("/search?q=5320130").css(".row") for name in ("viewer", "reviewer")]
    assert list(map(len, pages)) == [0, 1]


def test_mail_that_an_earlier_edition_indexed_is_indexed_again_and_gives_nothing_away_meanwhile(desk, office):
    item = desk.receive(post.mail("PO-26-1002", NUMBERS))
    office.execute(update(search_entries).values(edition=0, words=func.array_to_tsvector(array(["5320130"]))))
    assert (finds(desk, "5320130"), finds(desk, "5320130", masking=True), finds(desk, "buying")) == ([item], [], [])
    desk.clerk.renew_index()
    assert (finds(desk, "5320130", masking=True), finds(desk, "buying 0042")) == ([], [item])
    assert finds(desk, "PO-26-1002", masking=True) == [item]


def test_a_document_with_more_words_than_postgres_takes_is_indexed_in_part():
    assert sum(len(word) + 4 for word in lexemes.fitting(f"w{n}" for n in range(200_000))) < 1 << 20
