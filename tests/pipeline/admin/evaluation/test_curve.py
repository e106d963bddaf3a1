from handlers.kit import ActionSpec, Handler
from handlers.kit.testing import mail
from pipeline.admin.evaluation import curve
from pipeline.admin.evaluation.labels import Expectation, Label
from pipeline.core.settings.load import load_settings
from tests.support import post

ROOMS = ("kitchen", "bathroom", "hall", "cellar", "attic", "bedroom", "laundry", "porch")
FORMS = {"pipe.leaking": "A pipe is leaking in the {}.", "lamp.broken": "The ceiling lamp in the {} is broken."}


class Faults(Handler):
    category = "faults"
    description = "A resident tells us of a fault."
    actions = tuple(
        ActionSpec(name, examples=tuple(form.format(f"{floor} floor flat") for floor in ("top", "first", "ground")))
        for name, form in FORMS.items()
    )


def due(name):
    return Expectation(disposition="actioned", action=name, anchors=("F-1",))


def test_the_curve_rises_from_one_example_and_a_mail_never_teaches_its_own_reader(tmp_path, monkeypatch):
    monkeypatch.setenv("POSTROOM_HOME", str(tmp_path))
    cases = [curve.Case(mail(form.format(room)), due(name)) for name, form in FORMS.items() for room in ROOMS]
    cases.append(curve.Case(mail("Could I have a second parking permit?"), due("lamp.broken")))
    handlers = curve.with_first_examples({"faults": Faults()}, 1)
    first, *_, last = curve.curve(cases, handlers, load_settings())
    assert (first.decisions, first.automated, last.decisions, last.wrong_actions) == (0, 0, 13, 0)
    assert 0.5 < last.automated <= last.automated_or_proposed == round(16 / 17, 3)
    assert (len(handlers["faults"].actions[0].examples), len(Faults.actions[0].examples)) == (1, 3)


def test_its_mail_is_what_the_reader_saw_and_a_copy_counts_once(office):
    item = office.process(post.mail("PO-26-1002", "The goods are ready."))["id"]
    label = Label(file="1.eml", expect=due("goods.ready"))
    with office.engine.connect() as connection:
        [case] = curve.cases_of(connection, [label, label], [item, item])
    assert (case.mail.text.strip(), case.mail.anchor.reference) == ("The goods are ready.", "PO-26-1002")
