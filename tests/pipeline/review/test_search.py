from pipeline.review import search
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
    assert desk.call(search.search, "55512", exact_figures=True) == []


def test_a_document_with_more_words_than_postgres_takes_is_indexed_in_part():
    assert sum(len(word) + 4 for word in search.lexemes(" ".join(f"w{n}" for n in range(200_000)))) < 1 << 20
