from datetime import timedelta

import pytest
from sqlalchemy import select, update

from models.accounts import login_tries, sessions
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.review.accounts import Role, User, authenticate, logins, throttle, users

PASSWORD = "crème brûlée forever"


@pytest.fixture
def connection(empty_office):
    with empty_office.runtime.reading() as opened:
        users.add_user(opened, "Ada", Role.ADMIN, PASSWORD, by="test")
        yield opened


def test_only_the_right_name_and_password_log_in_however_they_are_typed(connection):
    assert authenticate(connection, " ADA ", "cre\u0300me bru\u0302le\u0301e forever") == User("ada", Role.ADMIN)
    for name, password in [("ada", "wrong"), ("ada", ""), ("bob", PASSWORD), ("a\0\ud800", "\0"), ("ada", "x" * 9999)]:
        assert authenticate(connection, name, password) is None
    assert PASSWORD not in str(audit.entries(connection))


def test_after_some_wrong_guesses_even_the_right_password_must_wait(connection):
    for _ in range(throttle.FREE_TRIES):
        authenticate(connection, "ada", "a guess")
    assert authenticate(connection, "ada", PASSWORD) is None
    connection.execute(update(login_tries).values(tried_at=login_tries.c.tried_at - throttle.FIRST_WAIT))
    assert authenticate(connection, "ada", PASSWORD)
    assert not connection.execute(select(login_tries)).all()


def test_a_session_ends_with_its_time_a_logout_or_a_new_password(connection):
    ada = User("ada", Role.ADMIN)
    first, second, expired = (logins.open_session(connection, ada, timedelta(hours=hours)) for hours in (1, 1, -1))
    assert [logins.user_of(connection, token) for token in (first, second, expired)] == [ada, ada, None]
    assert first not in str(connection.execute(select(sessions)).all())
    logins.close_session(connection, first)
    assert [logins.user_of(connection, token) for token in (first, second)] == [None, ada]
    users.set_password(connection, "ada", "another long one", by="test")
    assert logins.user_of(connection, second) is None


def test_bad_names_weak_passwords_and_the_loss_of_the_last_admin_are_refused(connection):
    for name, password, cause in [
        ("ADA", PASSWORD, "already"),
        ("the system", PASSWORD, "no space"),
        ("bob", "short", "from 10"),
        ("bob", "aaaaaaaaaaaa", "easy to guess"),
    ]:
        with pytest.raises(SetupError, match=cause):
            users.add_user(connection, name, Role.VIEWER, password, by="test")
    with pytest.raises(SetupError, match="only admin"):
        users.remove_user(connection, "ada", by="test")
    with pytest.raises(SetupError, match="only admin"):
        users.set_role(connection, "ada", Role.VIEWER, by="test")
    assert users.all_users(connection) == [User("ada", Role.ADMIN)]
