import pytest

from handlers.kit.sentences import LIMIT, sentences
from handlers.kit.testing import document, mail
from pipeline.meaning.tuned.layout import END, START
from pipeline.meaning.tuned.passage import MOST_TOKENS
from tests.support.tuned import speller

HOSTILE = ["a", "A1-", "1.", "a@", "a.", "http://", "- ", "\n", "货", "ก้", "🙂 a", "\ud800\x00 a", "[SEP] [CLS] <0x01>"]


def passages(text, *documents, **more):
    return list(speller().passages(mail(text, *documents, **more), text))


@pytest.mark.parametrize("text", ["", " \n", "..."])
def test_a_mail_with_no_words_is_one_passage_of_its_context(text):
    [passage] = passages(text, subject="Goods ready")
    assert (passage.tokens, passage.sentences) == (speller().tokens("Subject: Goods ready."), [])


def test_the_context_says_what_we_asked_whose_the_subject_is_and_what_is_attached():
    files = document("packing_list"), document("other", filename="site_photos-2026.pdf")
    [passage] = passages("", *files, subject="AW: Goods", template="readiness_request")
    context = "Reply to our readiness request. Re: Goods. Attached: packing list, site photos."
    assert passage.tokens == speller().tokens(context)


@pytest.mark.parametrize("line", ["Carton {} is blue and heavy. ", "第{}箱货物已经备好，可以提货。"])
def test_a_long_text_is_cut_between_sentences_and_none_is_lost(line):
    text, context = "".join(map(line.format, range(120))), speller().tokens("Subject: Cartons.")
    found = passages(text, subject="Cartons")
    assert len(found) > 2
    assert [sentence for passage in found for sentence, _ in passage.sentences] == list(sentences(text))
    for passage in found:
        assert len(passage.tokens) <= MOST_TOKENS and passage.tokens[: len(context)] == context
        for sentence, places in passage.sentences:
            assert [passage.tokens[at] for at in places] == speller().tokens(sentence.text)


@pytest.mark.parametrize("unit", HOSTILE, ids=ascii)
def test_hostile_text_gives_passages_of_bounded_size_and_number_with_no_token_of_the_layouts(unit):
    text = unit * 200_000
    found = passages(text, *[document("other", filename=unit * 300)] * 50, subject=text, template=unit * 300)
    assert 1 <= len(found) < LIMIT / 100
    assert max(len(passage.tokens) for passage in found) <= MOST_TOKENS + 60
    assert {START, END}.isdisjoint(token for passage in found for token in passage.tokens)


def test_references_and_links_cost_a_token_and_sums_and_dates_stay():
    tokens = speller().tokens
    assert tokens("PO-26-1001 at https://kiln.example/a?b=1 -----") == tokens("X at @ -")
    assert tokens("USD1200 by 12 March") != tokens("USD1300 by 12 March") != tokens("USD1300 by 13 March")


def test_the_lines_of_a_list_do_not_run_together():
    assert passages("Not ready\nShipped")[0].tokens == speller().tokens("Not ready; Shipped;")


@pytest.mark.parametrize("link", ["sales@kiln.example", "https://kiln.example/a"])
def test_words_that_touch_a_link_in_a_script_without_spaces_are_kept(link):
    assert speller().tokens(f"订单已取消请联系{link}，不要发货") == speller().tokens("订单已取消请联系@，不要发货")


def test_a_sentence_that_does_not_fit_is_known_to_be_cut():
    assert [passages(text)[0].is_cut for text in ("Shipped.", "Shipped " + "qzxjvkwpf " * 100)] == [False, True]
