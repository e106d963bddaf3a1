import re

import pytest
from sqlalchemy import select

from models.base import metadata
from ops.console import PAGES
from pipeline.core import audit
from pipeline.review.accounts import Role
from tests.support import corpus, post
from tests.support.reviewing import PASSWORD

MARKUP = '"><script>alert(1)</script><img src=x onerror=alert(1)>'
INPUTS = "q page before kind group view item batch as_of counted seen days name path reference back version action"


@pytest.fixture
def paths(desk, office):
    """Every route, filled in for an invoice that waits."""
    desk.configure('[corpora.acme]\nfolder = "acme"', POSTROOM_SHADOW="1")
    desk.add_users()
    corpus.sample(office.home / "acme")
    item = desk.receive(post.invoice_mail(iban=post.IBAN))
    parts = {
        "item": item,
        "document": desk.matter(item).documents[0].id,
        "number": 1,
        "corpus": "acme",
        "how": "claim",
        "what": "apply",
    }
    return {page: page.path.format(**parts, name="console.css") for page in PAGES}


def everything(office):
    tables = (table for table in metadata.sorted_tables if table.name not in ("sessions", "login_tries", "audit_log"))
    return [office.query(select(table)) for table in tables], corpus.snapshot(office.home / "acme")


def test_nothing_opens_without_a_login_and_a_viewer_changes_nothing(desk, office, paths):
    stranger, viewer, before = desk.visitor(), desk.visitor("viewer"), everything(office)
    assert {page.path for page in PAGES if page.role is None} == {"/login", "/static/{name}"}
    token = viewer.token()
    for page, path in paths.items():
        if page.role:
            answer = stranger.request(page.method, path, data={"csrf": token}, follow_redirects=False)
            assert (answer.status_code, answer.headers["location"][:7]) == (303, "/login?"), path
        if page.role not in (None, Role.VIEWER):
            assert viewer.request(page.method, path, data={"csrf": token}).status_code == 403, path
    assert {page.path for page in PAGES if page.method == "POST" and page.role is Role.VIEWER} == {
        "/logout",
        "/account",
    }
    assert everything(office) == before


def test_no_form_is_taken_without_its_token_or_from_another_site(desk, office, paths):
    admin, before = desk.visitor("admin"), everything(office)
    others, own = desk.visitor("reviewer").token(), admin.token()
    for page, path in paths.items():
        if page.method == "POST":
            for token, site in [("", "same-origin"), (others, "same-origin"), (own, "cross-site")]:
                assert admin.post(path, data={"csrf": token}, headers={"sec-fetch-site": site}).status_code == 403, path
    assert everything(office) == before


def test_every_page_answers_nonsense_with_a_message(desk, paths):
    admin = desk.visitor("admin")
    token = admin.token()
    for page, path in paths.items():
        for junk in ("", "\0" + MARKUP, "9" * 15) if page.path != "/logout" else ():
            sent = {**dict.fromkeys(INPUTS.split(), junk), "csrf": token}
            answer = admin.request(page.method, path, **{"params" if page.method == "GET" else "data": sent})
            assert answer.status_code < 500 and "<script>alert" not in answer.text, (path, junk)


def test_a_login_leads_only_to_our_own_pages_and_ends_at_logout(desk):
    visitor = desk.visitor()
    assert "postroom users add NAME --role admin" in visitor.page("/").text()
    desk.add_users()
    assert visitor.submit("/", "form", name="admin", password="a guess").status_code == 401
    for asked, reached in [
        ("/health", "/health"),
        ("//far.example", "/"),
        ("/\\far.example", "/"),
        ("https://far.example", "/"),
    ]:
        answer = visitor.submit("/login", "form", name="Admin", password=PASSWORD, next=asked)
        assert answer.history[0].headers["location"] == reached
    assert re.search("HttpOnly.*SameSite=lax", answer.history[0].headers["set-cookie"])
    cookies = dict(visitor.cookies)
    visitor.act("/logout")
    visitor.cookies.update(cookies)
    assert visitor.get("/").url.path == "/login"


def test_markup_in_a_subject_a_body_or_a_file_name_stays_text(desk, office):
    desk.configure('[corpora.acme]\nfolder = "acme"')
    desk.add_users()
    corpus.empty(office.home / "acme")
    corpus.put(office.home / "acme", "inbox/x.md", corpus.capture(MARKUP, "javascript:alert(1)", MARKUP))
    files = {f"{MARKUP}.txt": MARKUP.encode(), "page.html": b"<html><script>alert(1)</script><p>Hi</p></html>"}
    item = desk.receive(post.mail(f"PO-26-1001 {MARKUP}", MARKUP, files=files))
    admin = desk.visitor("admin")
    admin.act(f"/items/{item}/handle/note", note=MARKUP)
    for path in (
        "/",
        f"/items/{item}",
        "/search?q=alert",
        "/record?reference=PO-26-1001",
        "/gaps",
        "/corpora/acme",
        "/corpora/acme/capture?path=inbox/x.md",
    ):
        page = admin.page(path)
        assert MARKUP in page.text(), path
        assert not page.css("script:not([src]), [onerror], [style], [href^=javascript]"), path
    assert "script-src 'self';" in admin.get("/").headers["content-security-policy"]
    for document in desk.matter(item).documents:
        headers = admin.get(f"/documents/{document.id}/download").headers
        assert headers["content-type"] == "application/octet-stream"
        assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.~-]+", headers["content-disposition"])


def test_originals_and_accounts_need_a_reviewer_and_each_opening_is_logged(desk):
    desk.configure(POSTROOM_SHADOW="1")
    desk.add_users()
    text = "Invoice for PO-26-1001 attached. Account no 31926819, card 4111 1111 1111 1111."
    item = desk.receive(post.mail("Invoice", text, files={"a.pdf": post.invoice(iban=post.IBAN)}))
    reviewer = desk.visitor("reviewer")
    full, masked = reviewer.page(f"/items/{item}"), desk.visitor("viewer").page(f"/items/{item}")
    for secret in (post.IBAN, "31926819", "4111 1111", "/download", "/pages/1"):
        assert secret in full.html and secret not in masked.html
    assert full.css("rect[data-box$=total]") and "KW-5001" in masked.html
    assert reviewer.get(full.css_first(".page img").attributes["src"]).content.startswith(b"\x89PNG")
    assert b"Account no" in reviewer.get(f"/items/{item}/download").content
    assert [(row.actor, row.act) for row in desk.call(audit.entries, act="file")] == [
        ("reviewer", "file.downloaded"),
        ("reviewer", "file.viewed"),
    ]
