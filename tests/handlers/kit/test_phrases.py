from pathlib import Path

import pytest

from handlers.kit import Lexicon, Phrases, Stance, stance_of
from handlers.kit.lexicon import read_file
from handlers.kit.sentences import sentences


@pytest.mark.parametrize(
    ("phrase", "fits", "does_not"),
    [
        ("goods ready|packed", "The GOODS are now packed.", "The goods look packed."),
        ("confirm* order", "Confirming your order", "Unconfirmed order"),
        ("*rechnung", "Anbei die Schlussrechnung", "Rechnungswesen"),
        ("goods .. ready", "Goods for the spring range, ready today", "Goods are late. Ready tomorrow."),
        ("sample <> received", "We received a blue sample", "We received a letter"),
        ("lot # passed", "Lot A-26-7 has passed", "Lot seven has passed"),
        ("¤ # each", "US$4.20 each", "4.20 each"),
        ("^ approved $", "Yes, approved.", "It gets approved sometimes"),
        ("bill_of_lading final? copy", "Bill of lading copy", "Bill for lading copy"),
        ("prete", "La commande est prête", "La commande est presque là"),
        ("订舱 确认", "訂艙已確認", "订单已确认"),
        ("can_not accept", "We can't accept", "We can accept"),
    ],
)
def test_a_phrase_fits_only_what_its_notation_says(phrase, fits, does_not):
    assert Phrases(phrase).first(fits)
    assert not Phrases(phrase).first(does_not)


@pytest.mark.parametrize("phrase", ["a*", "maybe? ready", "ready||packed", "ready <>", "^ $"])
def test_a_malformed_phrase_is_refused(phrase):
    with pytest.raises(ValueError, match="phrase"):
        Phrases(phrase).check()


ROOT = Path(__file__).parents[3]
VOCABULARY = [*ROOT.glob("handlers/*/vocabulary/*.toml"), *ROOT.glob("pipeline/meaning/vocabulary/*.toml")]


@pytest.mark.parametrize("path", sorted(one for one in VOCABULARY if one.stem != "shared"), ids=lambda one: one.stem)
def test_every_shipped_phrase_is_well_formed_and_needs_words_to_fit(path):
    words = Lexicon(path.parent, path.stem)
    assert not [key for key in read_file(path)["phrases"] if words.found(key, "zzz qqq")]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("The goods are ready.", Stance.STATED),
        ("The goods are ready, when can you collect?", Stance.STATED),
        ("Please note that the goods are ready.", Stance.STATED),
        ("We found no defects and the goods are ready.", Stance.STATED),
        ("The goods are ready if you have any questions.", Stance.STATED),
        ("The goods will be ready.", Stance.FUTURE),
        ("Next step: goods ready", Stance.FUTURE),
        ("The goods aren't ready.", Stance.NEGATED),
        ("Goods ready: no", Stance.NEGATED),
        ("Die Ware ist noch nicht fertig.", Stance.NEGATED),
        ("Are the goods ready?", Stance.QUESTION),
        ("Once the goods are ready we will write.", Stance.CONDITIONAL),
        ("Sobald die Ware fertig ist, melden wir uns.", Stance.CONDITIONAL),
        ("The goods might be ready.", Stance.DOUBTFUL),
        ("Make sure the goods are ready.", Stance.REQUESTED),
        ("Last time the goods were ready.", Stance.HISTORY),
    ],
)
def test_the_words_around_a_phrase_decide_its_stance(text, stance):
    assert stance_of(Phrases("goods|ware .. ready|fertig").first(text)) is stance


def test_a_wrapped_line_or_an_abbreviation_does_not_end_a_sentence():
    text = "We are sorry to say that the goods of your order no. 12 are not\nready. Thanks"
    assert [sentence.words[-1] for sentence in sentences(text)] == ["ready", "thanks"]


def test_an_endless_sentence_is_cut_and_loses_no_word():
    found = sentences("word " * 1000)
    assert max(len(sentence.words) for sentence in found) < 200
    assert sum(len(sentence.words) for sentence in found) == 1000
