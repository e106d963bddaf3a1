from pipeline.review.reports.gaps import gaps
from pipeline.review.reports.health import history
from pipeline.review.states import VerdictKind
from tests.support import post


def test_mail_with_no_rule_is_grouped_by_likeness_even_once_it_is_handled(desk):
    texts = ["Which carton marks and artwork?", "Who signs the visitor book?", "What artwork for the carton marks?"]
    first, odd, last = (desk.receive(post.mail("PO-26-1002", text)) for text in texts)
    desk.decide(first, VerdictKind.HANDLED)
    desk.pass_window()
    found = desk.call(gaps)
    assert [{mail.id for mail in gap.mails} for gap in found] == [{first, last}, {odd}]
    assert set(found[0].words) == {"carton", "marks", "artwork"}


def test_health_counts_what_was_automated_and_what_people_agreed_with(desk):
    desk.receive(post.ready_mail("PO-26-1001"))
    desk.configure(POSTROOM_SHADOW="1")
    agreed, overridden, _ = (
        desk.receive(post.ready_mail(order)) for order in ("PO-26-1002", "PO-26-1003", "PO-26-9999")
    )
    desk.decide(agreed)
    desk.decide(overridden, VerdictKind.SKIP)
    desk.pass_window()
    days = desk.call(history, 2)
    totals = [sum(getattr(day, name) for day in days) for name in ("arrived", "automatic", "judged", "agreed")]
    assert (totals, days[-1].waiting) == ([4, 1, 2, 1], {"enrich": 1})
