"""A small invented corpus: seven funders, what is filed under them, and an inbox with every task in it."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pipeline.corpus.api import Corpus

ROSTER = """slug,name,domains
alder,Alder Foundation,alder.example;alder-grants.example
north-alder,North Alder Foundation,northalder.example
lumiere,Fondation Lumière,lumiere.example
birch,The Birch & Stone Trust,birch.example
sorli,Sørli Stiftelse,sorli.example
annes,St. Anne's Fund,annes.example
spring,Fresh Start,freshstart.example
"""

FILED = {
    "alder/weirs.md": (
        "Three weirs come out",
        "Grants from the Living Rivers programme paid for the removal of three weirs this year. Salmon have been seen "
        "spawning upstream for the first time in decades, and volunteers planted willows along the banks.",
    ),
    "alder/wetlands.md": (
        "Wetland grants open",
        "Applications are open for wetland and floodplain restoration. Catchment partnerships may apply for support "
        "with water quality monitoring, fish passes and river habitat, said director Maren Holt.",
    ),
    "lumiere/cinema.md": (
        "Annual Report 2023",
        "This year we restored forty silent films and reopened two village cinemas. Our archive digitised nitrate "
        "reels, and the young directors' residency supported twelve first features.",
    ),
    "lumiere/festival.md": (
        "A festival for first films",
        "The documentary festival returns in autumn, with screenings, a masterclass for directors and a prize for "
        "film restoration. Projectionists from the archive will show their craft.",
    ),
    "birch/housing.md": (
        "Homes first",
        "We fund tenancy support for people leaving homelessness. Grants this year helped shelters move families "
        "into permanent housing and paid for legal advice against eviction.",
    ),
    "birch/rent.md": (
        "Rent arrears pilot",
        "A pilot cleared the rent arrears of two hundred tenants. Landlords withdrew eviction notices, and the "
        "programme will now support housing advisers in four more towns.",
    ),
    "sorli/maths.md": (
        "Mathematics in the north",
        "Our fellowships bring mathematics teachers to remote schools. Pupils in the programme improved in algebra, "
        "and this year the grants also paid for classroom tutors.",
    ),
    "_domain/tax-law/payout.md": (
        "The payout rule explained",
        "Private foundations must distribute a minimum share of their assets. The excise tax on investment income, "
        "and proposed legislation on donor-advised funds, would change how the payout is counted.",
    ),
}

PLAIN = "The board met on Tuesday and agreed a timetable for the coming round, which opens in March and closes in May."
RIVERS = (
    "This year our grants reopened ninety miles of river to salmon. Two more weirs were removed, and the Living Rivers "
    "programme began wetland restoration across the catchment with its volunteers."
)
NEWS = "https://news.example/story"

#: Name: title, address, body.
INBOX = {
    "sure": ("Alder Foundation sets its priorities", "https://alder.example/news", f"{PLAIN} More will follow."),
    "accents": ("FONDATION LUMIERE names a chair", "https://www.lumiere.example/a", "She ran a studio for ten years."),
    "generic": ("Annual Report 2024", "https://docs.example/1", RIVERS),
    "both": (
        "Alder Foundation and Birch and Stone Trust pool their money",
        NEWS,
        "The two will make awards together from next spring, with one form and a single panel to read what comes in.",
    ),
    "copy": ("Homes first (reprint)", NEWS, FILED["birch/housing.md"][1] + " Share this."),
    "gone": ("Page not found | Alder Foundation", "https://alder.example/old", "Sorry, we can't find that page."),
    "unrelated": (
        "A better sourdough",
        "https://bread.example/",
        "Feed the starter the night before, fold the dough four times, and bake it in a covered pot until dark brown.",
    ),
}


class Clock:
    def __init__(self) -> None:
        self.now = datetime(2026, 6, 12, 3, 14, 52, tzinfo=UTC)

    def __call__(self) -> datetime:
        return self.now

    def pass_days(self, days: float) -> None:
        self.now += timedelta(days=days)


def put(root: Path, path: str, data: bytes | str) -> Path:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return root / path


def capture(title: str, url: str = NEWS, body: str = PLAIN, more: str = "") -> str:
    return (
        f"---\n# saved by the clipper\ntitle: {json.dumps(title, ensure_ascii=False)}\nexact_url: {url}\n"
        f'captured_at: 2026-06-01T09:00:00Z\ninbox_status: "pending"  # until triaged\n{more}---\n\n{body}\n'
    )


def pdf(text: str, password: str | None = None) -> bytes:
    import pymupdf

    document = pymupdf.open()
    document.new_page().insert_textbox((72, 72, 520, 700), text)
    if password:
        return document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password, owner_pw=password)
    return document.tobytes()


def with_asset(root: Path, name: str, asset: str, data: bytes, body: str = PLAIN) -> None:
    """A capture that is auto-routable to Alder Foundation, unless its body is empty."""
    more = f"binary_asset: {{path: {asset}}}  # beside it\n"
    put(root, f"inbox/{name}.md", capture("Alder Foundation accounts", "https://alder.example/accounts", body, more))
    put(root, f"inbox/{asset}", data)


def empty(root: Path, clock: Clock | None = None) -> Corpus:
    """With its roster and what is filed, but nothing in its inbox."""
    (root / "inbox").mkdir(parents=True)
    for path, (title, body) in FILED.items():
        put(root, path, capture(title, body=body))
    return Corpus(root, put(root, "roster.csv", ROSTER), **({"clock": clock} if clock else {}))


def sample(root: Path, clock: Clock | None = None) -> Corpus:
    """With suggestions stamped: `sure` and `accents` are auto-routable."""
    corpus = empty(root, clock)
    for name, parts in INBOX.items():
        put(root, f"inbox/{name}.md", capture(*parts))
    corpus.propose()
    return corpus


def snapshot(root: Path, *, state: bool = False) -> dict[str, bytes | None]:
    """Every file and folder, without `.postroom/` unless that is asked for."""
    paths = (path for path in root.rglob("*") if state or ".postroom" not in path.parts)
    return {str(path.relative_to(root)): path.read_bytes() if path.is_file() else None for path in paths}


def items(corpus: Corpus) -> dict:
    return {Path(item.path).stem: item for group in corpus.listing().groups.values() for item in group}


def front_matter(path: Path) -> dict:
    import yaml

    return yaml.safe_load(path.read_text("utf-8-sig").split("---\n")[1])
