"""Reviewers at work on an `Office`: through the engine, and through the console's pages."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import func, update
from starlette.testclient import TestClient

from models.review import verdicts
from ops.web import create_app
from pipeline.review import inbox
from pipeline.review.accounts import Role, users
from pipeline.review.deciding import recording, undoing
from pipeline.review.deciding.due import apply_due
from pipeline.review.deciding.prefilling import entries_of, entry_of
from pipeline.review.deciding.verdict import Submission
from pipeline.review.matter import Matter
from pipeline.review.states import VerdictKind

PASSWORD = "a password for tests"
NO_ENCODER = "[review]\nembeddings = false\n"


class Desk:
    def __init__(self, office):
        self.office = office
        self.configure()

    def configure(self, toml="", **environment):
        self.office.configure(toml + "\n" + NO_ENCODER, **environment)
        self.runtime = self.office.runtime
        self.clerk = self.runtime.make_clerk()

    def add_users(self):
        """One for each role, named after it."""
        with self.office.engine.begin() as connection:
            for role in Role:
                users.add_user(connection, role.value, role, PASSWORD, by="test")

    def receive(self, mail, **options):
        item_id = self.office.process(mail, **options)["id"]
        self.clerk.follow()
        return item_id

    def call(self, function, *arguments, **options):
        with self.office.engine.begin() as connection:
            return function(connection, *arguments, **options)

    def matter(self, item_id):
        return self.call(Matter.load, self.runtime.policy, item_id)

    def inbox(self, by="reviewer", **options):
        self.clerk.follow()
        return self.call(inbox.read_inbox, by, **options)

    def groups(self, **options):
        sections = self.inbox(**options).sections
        return {each.group.value: [line.row.id for line in each.lines] for each in sections if each.lines}

    def decide(self, item_id, submission=None, by="reviewer"):
        submission = Submission(submission) if isinstance(submission, VerdictKind) else submission
        return recording.decide(self.runtime.recorder, by, item_id, submission, seen=self.matter(item_id).seen)

    def approve(self, item_id, *, accepted=(), amendments=(), reason="", **changes):
        """Approves what is offered, with these changes to its entry."""
        matter = self.matter(item_id)
        [entry] = entries_of(matter) or [entry_of(matter, offer) for offer in matter.leading]
        changes["payload"] = {**entry.payload, **changes.get("payload", {})}
        return self.decide(
            item_id, Submission(VerdictKind.APPROVE, (replace(entry, **changes),), amendments, reason, accepted)
        )

    def undo(self, batch):
        return undoing.undo(self.runtime.ledger, "reviewer", batch.id)

    def pass_window(self):
        self.office.execute(update(verdicts).filter_by(state="pending").values(due_at=func.now()))
        apply_due(self.runtime.engine, self.runtime.make_applier)
        self.office.work()
        self.clerk.follow()

    def visitor(self, name=None):
        visitor = Visitor(create_app(self.runtime))
        if name:
            visitor.submit("/login", "form", name=name, password=PASSWORD)
        return visitor


class Visitor(TestClient):
    def page(self, path):
        answer = self.get(path)
        assert answer.status_code == 200, (path, answer.text[-600:])
        return LexborHTMLParser(answer.text)

    def token(self):
        return re.search(r'name="csrf" value="(\w+)"', self.get("/account").text)[1]

    def act(self, path, /, **values):
        return self.post(path, data={"csrf": self.token(), **values})

    def form(self, path, selector):
        """Where a page's form leads, and what a browser would send there."""
        form, values = self.page(path).css_first(selector), {}
        for node in form.css("input[name]:not([type=checkbox]), select[name]"):
            chosen = node if node.tag == "input" else node.css_first("[selected]") or node.css_first("option")
            values.setdefault(node.attributes["name"], []).append(chosen.attributes.get("value") or "")
        for node in form.css("textarea[name]"):
            values[node.attributes["name"]] = [node.text()]
        return form.attributes["action"], values

    def submit(self, path, selector, /, **typed):
        action, values = self.form(path, selector)
        return self.post(action, data={**values, **typed})
