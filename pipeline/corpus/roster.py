"""The funders that captures are filed under."""

import re
from dataclasses import dataclass
from pathlib import Path

from pipeline.corpus.storage.folder import shelf_of
from pipeline.records.table import Faults, read_table
from pipeline.review.triage.words import host_of, words_of

_SEPARATORS = re.compile(r"[;,\s]+")
_DOMAIN = re.compile(r"(?:https?://)?(?:\*?\.)?([^\W_][\w.-]*\.[\w-]+)\.?/?", re.IGNORECASE)


@dataclass(frozen=True)
class Funder:
    slug: str
    name: str
    domains: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


def read_roster(path: Path) -> tuple[Funder, ...]:
    faults = Faults(path)
    funders: dict[str, Funder] = {}
    for row in read_table(path, required=("slug", "name"), optional=("domains", "aliases"), faults=faults):
        slug, name = row.cells["slug"], " ".join(row.cells["name"].split())
        domains = []
        for written in filter(None, _SEPARATORS.split(row.cells.get("domains", ""))):
            if found := _DOMAIN.fullmatch(written):
                domains.append(host_of(found[1]))
            else:
                faults.add(row.line, f"{written!r} is not a domain, such as alder.example")
        aliases = tuple(filter(words_of, (each.strip() for each in row.cells.get("aliases", "").split(";"))))
        funder = Funder(slug, name, tuple(domains), aliases)
        if shelf_of(f"{slug}/") != slug or not re.fullmatch(r"[^\W_][^/\\:\x00-\x1f]*", slug):
            faults.add(row.line, f"the slug {slug!r} cannot name a funder's folder. Use letters, digits and hyphens")
        elif funders.setdefault(slug.casefold(), funder) != funder:
            faults.add(row.line, f"the slug {slug!r} is on an earlier line too")
    faults.refuse_if_any()
    return tuple(funders.values())
