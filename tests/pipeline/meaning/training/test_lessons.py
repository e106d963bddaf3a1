from dataclasses import replace

from pipeline.meaning.examples import Labelled
from pipeline.meaning.training.lessons import Course, batches_of
from tests.support.syllabus import EXAMPLES
from tests.support.tuned import speller

CLAIMS = {"door.opened": "It is open.", "door.locked": "It is locked."}
MAILS = [Labelled(**example, subject=f"Door {number}") for number in range(60) for example in EXAMPLES]
COURSE = Course(
    labels=[*CLAIMS, "nothing", "unsure"],
    claims=CLAIMS,
    examples=MAILS,
    confusions=[list(CLAIMS)] * len(MAILS),
    footers=["Sent from my phone", "This message is confidential."],
    needed_templates=frozenset({"key_request"}),
)


def lessons_of(course, turn=0):
    return [lesson for batch in batches_of(course, speller(), turn) for lesson in batch]


def drawn(turn):
    batches = batches_of(COURSE, speller(), turn)
    return [[(one.layout.tokens.tolist(), one.label, one.news, one.truths) for one in batch] for batch in batches]


def test_a_turn_is_the_same_whenever_it_is_drawn_and_the_next_is_another():
    first, second = drawn(0), drawn(1)
    assert len(first) > 1 and drawn(0) == first != second


def test_only_a_mails_own_claim_is_true_and_each_mail_has_a_false_one():
    for lesson in lessons_of(COURSE):
        layout, own = lesson.layout, CLAIMS.get(COURSE.labels[lesson.label], "")
        claims = [layout.tokens[layout.parts == part][1:-1].tolist() for part in range(1, layout.parts.max() + 1)]
        assert lesson.truths == [claim == speller().tokens(own) for claim in claims]
        assert (lesson.truths.count(True), False in lesson.truths) == (bool(own), True)


def test_the_news_is_the_quoted_sentence_wherever_a_footer_or_a_lost_subject_moves_it():
    quotes = {one.label: speller().tokens(one.quote) for one in MAILS}
    for lesson in lessons_of(COURSE):
        assert lesson.layout.tokens[lesson.news].tolist() == quotes[COURSE.labels[lesson.label]]


def test_a_template_is_sometimes_dropped_unless_the_reply_says_nothing_without_it():
    def forms(template):
        examples = [Labelled(label="door.opened", text="Yes.", template=template)] * len(MAILS)
        return {len(one.layout.tokens) for one in lessons_of(replace(COURSE, examples=examples, footers=()))}

    assert (len(forms("key_request")), len(forms("notice"))) == (1, 2)


def test_a_course_too_small_to_fill_a_batch_is_still_taught():
    assert len(lessons_of(replace(COURSE, examples=MAILS[:2]))) == 2
