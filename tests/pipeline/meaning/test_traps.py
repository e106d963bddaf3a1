from pathlib import Path

import pytest

from handlers.kit.testing import mail
from tests.support.meaning import OWNERS, published, understand

LINES = (Path(__file__).parent / "traps.txt").read_text("utf-8").splitlines()
TRAPS = [tuple(part.strip() for part in line.split("|")) for line in LINES if not line.startswith("#")]
ROLES = {spec.name: spec.roles[:1] for handler in OWNERS.values() for spec in handler.actions}


@pytest.mark.parametrize(("template", "wrong", "text"), TRAPS)
def test_a_mail_that_only_looks_like_news_is_not_acted_on(template, wrong, text):
    """Even from the right party."""
    meaning = understand(mail(text, template=template or None, is_reply=True, roles=frozenset(ROLES.get(wrong, ()))))
    assert wrong not in published(meaning)
    assert not (wrong == "closed" and meaning.nothing_follows)
