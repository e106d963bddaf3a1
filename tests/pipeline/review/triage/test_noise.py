import pytest

from pipeline.core.errors import SetupError
from pipeline.review.triage.discard_rules import read_rules
from pipeline.review.triage.noise import THIN, Lesson, NoiseFilter

ARTICLE = (
    "Half of the county's clinics have closed since the spring. Patients now drive two hours to see a nurse, and many "
    "stay at home instead. Our survey of four hundred households shows who is left out, what the journey costs them, "
    "and which three changes to the bus timetable would help the most."
)


def rule_for(title, text, host="", *, rules=b"", lessons=()):
    noise = NoiseFilter(read_rules(rules), lessons).judge(title, text, host)
    return noise and noise.rule


@pytest.mark.parametrize(
    ("title", "text", "rule"),
    [
        ("Error 404: Page Not Found | Alder Foundation", "Try the search box.", "not found"),
        ("Alder Foundation", "Sorry, the page you’re looking for has gone. Go home.", "not found"),
        ("Access Denied", "You don't have permission to open this on this server.", "access denied"),
        ("Just a moment...", "", "robot check"),
        ("Our grants", "We use cookies to run this site and to count visits. Accept all. Reject all.", "cookie wall"),
        ("Grants", "Skip to content Home About us News Events Contact us Donate Privacy policy Search Menu", THIN),
        ("Access denied: life without a clinic", ARTICLE, None),
        ("Access Denied", ARTICLE, None),
        ("Clinics close", f"We use cookies. Accept all.\n\n{ARTICLE}", None),
        ("404 clinics have closed", ARTICLE, None),
    ],
)
def test_error_pages_are_noise_and_articles_that_sound_like_them_are_not(title, text, rule):
    assert rule_for(title, text) == rule


def test_a_users_file_lists_domains_and_keeps_the_standard_rules():
    rules = "domains: [Ads.Example]\r\n".encode("utf-8-sig")
    assert rule_for("Clinics", ARTICLE, "www.ads.example", rules=rules) == "domain ads.example"
    assert rule_for("Clinics", ARTICLE, "roads.example", rules=rules) is None
    assert rule_for("404", "", rules=rules) == "not found"


@pytest.mark.parametrize(
    ("text", "cause"), [(b"domains: [a\nb: c", "line 2"), (b"domain: [a]", "domain: Extra"), (b"- a", "must hold")]
)
def test_a_fault_in_the_rules_is_named(text, cause):
    with pytest.raises(SetupError, match=cause):
        read_rules(text)


def test_a_domain_is_learnt_from_three_discards_and_unlearnt_by_one_keep():
    lessons = [Lesson("ads.example", f"Offer {number}", discarded=True) for number in range(3)]
    kept = Lesson("ads.example", "Useful", discarded=False)
    found = [rule_for("New", ARTICLE, "ads.example", lessons=each) for each in (lessons[:2], lessons, [*lessons, kept])]
    assert found == [None, "learnt domain", None]


def test_a_rule_that_people_keep_overruling_falls_silent():
    assert rule_for("Note", "Call back.", lessons=[Lesson("", "Note", discarded=False, rule=THIN)] * 3) is None
