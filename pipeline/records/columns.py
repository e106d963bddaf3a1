"""Which column of a table holds what: by our own names, as a person has said, or as a proposal for one to accept."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

from handlers.kit.notation import fold
from handlers.kit.vocabulary import exports, money, roles
from pipeline.core.errors import SetupError
from pipeline.records import senders
from pipeline.records.figures import is_number_cell
from pipeline.records.table import Table, misspelt, name_of

LINE_COLUMNS = ("line", "code", "description", "quantity", "unit", "unit_price", "per", "due_date", "received")
#: The columns of each table, by our own names.
OWN = {
    "records": ("kind", "reference", "parent", "aliases", "parties", "amount", "currency", "standing"),
    "lines": ("reference", *LINE_COLUMNS),
    "sent": ("message_id", "template", "reference", "to", "sent_at"),
}
ATTRIBUTE, IGNORE = "attribute", "ignore"
#: Several columns may be each of these.
_SHARED = ("aliases", "parties", "domains", "to", ATTRIBUTE, IGNORE)
_SAMPLE_CELLS = 20_000
_FILLERS = frozenset(exports.FILLERS.split())
_CURRENCIES = frozenset(money.CODES.lower().split())
_ROLES = {
    word: names[0]
    for names in (roles.SUPPLIER, roles.FORWARDER, roles.BROKER, roles.LAB, roles.APPROVER)
    for word in names
} | {word: role for role, words in exports.ROLES.items() for word in words.split()}


@dataclass(frozen=True)
class Choices:
    """What a person says of a table, now or when one like it was imported."""

    #: By title.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: Of the new records, where no column gives it.
    kind: str | None = None
    #: `point` or `comma`, and `dmy` or `mdy`. They count where the table's own values do not tell.
    decimal: str | None = None
    dates: str | None = None


@dataclass(frozen=True)
class Column:
    title: str
    #: One of `OWN`, `attribute` or `ignore`, or else `parties` or `domains` with or without `:ROLE`.
    use: str
    example: str
    #: Nobody has accepted it.
    proposed: bool = False


@dataclass(frozen=True)
class Layout:
    columns: tuple[Column, ...]
    kind: str | None
    kind_is_proposed: bool
    decimal: str | None
    dates: str | None
    #: Its titles are ours, so there is nothing to show or to save.
    is_own: bool
    #: What stops an import even if all is accepted.
    lacks: str | None
    notes: tuple[str, ...]

    @property
    def is_proposed(self) -> bool:
        return self.kind_is_proposed or any(column.proposed for column in self.columns)

    def choices(self) -> Choices:
        uses = {name_of(each.title): each.use for each in self.columns if name_of(each.title)}
        return Choices(uses, self.kind, self.decimal, self.dates)


def uses_of(what: str) -> list[str]:
    return [*OWN[what], *(["domains", "domains:ROLE", "parties:ROLE", ATTRIBUTE] if what == "records" else []), IGNORE]


def score(what: str, cells: Sequence[str]) -> int:
    """How much a row is like a header. One familiar word may be a value, or the title above the table."""
    own = {name_of(name) for name in OWN[what]} & set(map(name_of, cells))
    known = {_known()[words][0] for cell in cells if len(cell) < 60 and (words := _words(cell)) in _known()}
    return len(own) + len(known) if len(known) > 1 or "reference" in own else 0


def lay_out(what: str, table: Table, given: Choices, saved: Sequence[Choices] = ()) -> Layout:
    """`saved` is newest first. What was said of a table with other columns is only proposed."""
    titles = table.titles
    names = [name_of(title) for title in titles]
    sample = [cells for _, cells in islice(table.rows(), _SAMPLE_CELLS // max(len(titles), 1))]
    values = [[cells[place] for cells in sample if cells[place:] and cells[place]] for place in range(len(titles))]
    said = _said(what, table, given)
    present = set(filter(None, names))
    earlier = next((each for each in saved if each.columns.keys() == present), None)
    if earlier:
        taken = set(said.values()) - set(_SHARED)
        said = {name: IGNORE if use in taken else use for name, use in earlier.columns.items()} | said
    guesses = _Guesses(what, titles, values, sample)
    own = {name_of(name): name for name in OWN[what] if name in _SHARED or name not in said.values()}
    uses = {place: said.get(name) or own[name] for place, name in enumerate(names) if name in said or name in own}
    is_own = not said and {"reference", *(["kind"] if what == "records" and not given.kind else [])} <= {*uses.values()}
    uses = {place: use for place, use in uses.items() if names[place] in said or not guesses.may_mislead(use, is_own)}
    near = max(saved, key=lambda each: len(present & each.columns.keys()), default=Choices())
    near = near if 2 * len(present & near.columns.keys()) > len(present) else Choices()
    proposed = guesses.beside(
        uses, {place: near.columns[name] for place, name in enumerate(names) if name in near.columns}
    )
    rest = ATTRIBUTE if what == "records" else IGNORE
    notes = []
    if is_own:
        # Further columns are the user's own, unless one may be what the table lacks.
        is_own = not guesses.doubts(uses, proposed)
        notable = [place for place in proposed if what != "records" or guesses.is_sender(place)]
        if is_own and (named := ", ".join(repr(titles[place]) for place in notable)):
            notes.append(f"Not read: {named}." if rest == IGNORE else f"Kept as an attribute, and no party: {named}.")
        proposed = dict.fromkeys(proposed, rest) if is_own else proposed
    columns = tuple(
        Column(
            title, (proposed | uses).get(place, IGNORE), next(iter(values[place]), ""), place in proposed and not is_own
        )
        for place, title in enumerate(titles)
    )
    used = [column.use.partition(":")[0] for column in columns]
    kind = given.kind or (earlier and earlier.kind) or None
    needs_kind = what == "records" and "kind" not in used and not kind
    if needs_kind:
        kind = near.kind or guesses.kind(used.index("reference") if "reference" in used else None)
    if what == "records" and not is_own:
        if not {"parties", "domains"} & {*used}:
            notes.append("No column says who may write, so anyone may write about a new record that has no parent.")
        if "amount" in used and "currency" not in used and not _CURRENCIES & {*_split(titles[used.index("amount")])}:
            notes.append("No column gives the currency. An amount caps invoices only where its currency is known.")
        if guesses.has_lines:
            notes.append("The file has lines too, which `postroom lines import` reads.")
    if "received" in used and "quantity" not in used and not is_own:
        notes.append("`received` is all that has come so far. It replaces what is stored, and is not added to it.")
    decimal, dates = given.decimal or (earlier and earlier.decimal), given.dates or (earlier and earlier.dates)
    return Layout(columns, kind, needs_kind, decimal or None, dates or None, is_own, _lacks(what, used), tuple(notes))


def amended(choices: Choices, texts: Iterable[str]) -> Choices:
    """Each text is `TITLE=USE`."""
    columns = dict(choices.columns)
    for text in texts:
        title, sign, use = text.rpartition("=")
        if not sign:
            raise SetupError(f"{text!r} is not a column's title and its use, such as 'Total=amount'")
        columns[title.strip().strip("'\"")] = use.strip().strip("'\"").lower()
    return replace(choices, columns=columns)


def _said(what: str, table: Table, given: Choices) -> dict[str, str]:
    for title, use in given.columns.items():
        if not name_of(title) or name_of(title) not in map(name_of, table.titles):
            raise SetupError(f"{table.path} has no column {title!r}. It has {', '.join(map(repr, table.titles))}")
        if re.sub(r":\w[\w -]*$", ":ROLE", use) not in uses_of(what):
            raise SetupError(f"{title!r} cannot be {use!r}. A column is one of: {', '.join(uses_of(what))}")
    return {name_of(title): use for title, use in given.columns.items()}


def _lacks(what: str, used: Sequence[str]) -> str | None:
    if twice := next((use for use in used if use not in _SHARED and used.count(use) > 1), None):
        return f"two columns are given as {twice}"
    needs: Mapping[str, Sequence[Sequence[str]]] = {
        "records": [("reference",)],
        "lines": [("reference",), ("code", "description", "line"), ("quantity", "received", "due_date", "unit_price")],
        "sent": [("reference",), ("message_id",)],
    }
    missing = next((either for either in needs[what] if not {*either} & {*used}), None)
    return f"no column is known to be the {' or '.join(missing[:3])}" if missing else None


@dataclass
class _Guesses:
    what: str
    titles: Sequence[str]
    #: Of each column, the first cells that are filled.
    values: Sequence[Sequence[str]]
    sample: Sequence[Sequence[str]]

    @property
    def has_lines(self) -> bool:
        meant = {self._meant(place)[0] for place in range(len(self.titles))}
        return "quantity" in meant and bool(meant & {"code", "description"})

    @property
    def is_receipts(self) -> bool:
        meant = {self._meant(place)[0] for place in range(len(self.titles))}
        return self.what == "lines" and self._has(exports.RECEIPTS) and not meant & {"received", "unit_price"}

    def may_mislead(self, use: str, is_own: bool) -> bool:
        """Whether a title that is one of ours may mean something else here, as an export's `Amount` may be a line's."""
        if use == "quantity":
            return self.is_receipts
        is_rivalled = use == "reference" and any(self._has(each) for kind, each in exports.REFERENCES.items() if kind)
        return not is_own and (use == "amount" or is_rivalled)

    def beside(self, uses: Mapping[int, str], earlier: Mapping[int, str]) -> dict[int, str]:
        """A use for each titled column that has none."""
        free = [place for place, title in enumerate(self.titles) if place not in uses and name_of(title)]
        found: dict[int, str] = {}

        def is_open(use: str | None) -> bool:
            return use is not None and (use in _SHARED or ":" in use or use not in (found | dict(uses)).values())

        for place in free:
            if is_open(earlier.get(place)):
                found[place] = earlier[place]
        for place in sorted(free, key=lambda place: self._meant(place)[1]):
            use = self._use(place, found | dict(uses))
            if place not in found and use and is_open(use):
                found[place] = use
        rest = {place: ATTRIBUTE if self.what == "records" else IGNORE for place in free if place not in found}
        return found | rest | dict.fromkeys(self._of_lines(found | dict(uses)) & {*free} - {*earlier}, IGNORE)

    def doubts(self, uses: Mapping[int, str], proposed: Mapping[int, str]) -> bool:
        """Whether a table with our own titles has one more that must not be passed over in silence."""
        names = {name_of(name) for name in OWN[self.what]}
        if any(name_of(re.sub(r" \(\d+\)$", "", self.titles[place])) in names for place in proposed):
            return True
        if self.what != "records":
            return any(use != IGNORE for use in proposed.values())
        if any(misspelt(self.titles[place], {"parent", "aliases", "parties"} - {*uses.values()}) for place in proposed):
            return True
        has_parties = any(self.values[place] for place, use in uses.items() if use == "parties")
        return not has_parties and any(map(self.is_sender, proposed))

    def is_sender(self, place: int) -> bool:
        words, values = self._all_words(place), self.values[place]
        if 2 * sum(map(senders.is_in, values)) > len(values):
            return True
        if {*words} & {*exports.SENDER.split()} or words == ["from"]:
            # `E-mail sent` holds a yes or a date.
            return not values or any("@" in value or senders.is_in(value.lower()) for value in values)
        is_someones = any(word in _ROLES or word == "contact" for word in words)
        return is_someones and any("@" in value and senders.is_in(value) for value in values)

    def kind(self, reference: int | None) -> str:
        words = "" if reference is None else _words(self.titles[reference])
        return next(
            (kind for kind, titles in exports.REFERENCES.items() if kind and _is(words, titles)), exports.USUAL_KIND
        )

    def _meant(self, place: int) -> tuple[str | None, int]:
        """What its title says, and how far down that word's list the title is."""
        return _known().get(_words(self.titles[place]), (None, 1000))

    def _use(self, place: int, uses: Mapping[int, str]) -> str | None:
        use, values = self._meant(place)[0], self.values[place]
        if self.what == "records" and (near := misspelt(self.titles[place], ["parent", "aliases", "parties"])):
            return near if near not in uses.values() else None
        if self.what != "lines" and self.is_sender(place) and use != "message_id":
            return self._sender(place, uses)
        if self.what == "lines":
            if use == "code" and _words(self.titles[place]) in ("item", "product") and values:
                # SAP's `Item` is the line's number, and a small firm's is the name of the goods.
                if all(value.isdigit() and len(value.lstrip("0")) < 4 for value in values):
                    return "line"
                use = "description" if 2 * sum(" " in value for value in values) > len(values) else use
            if use == "quantity" and self.is_receipts:
                return "received"
        if use in ("amount", "quantity", "unit_price", "per", "received") and values:
            return use if use in OWN[self.what] and any(map(is_number_cell, values)) else None
        spelt = use or misspelt(self.titles[place], {*OWN[self.what]} - {*uses.values()})
        return spelt if spelt in OWN[self.what] else None

    def _sender(self, place: int, uses: Mapping[int, str]) -> str | None:
        words = self._all_words(place)
        if {*words} & {*exports.OURS.split()}:
            return None
        if self.what == "sent":
            return None if {*words} & {"from", "sender", "bcc"} or "to" in uses.values() else "to"
        role = next(filter(None, map(_ROLES.get, words)), None)
        role = role or next((role for role, titles in exports.USUAL_ROLE.items() if self._has(titles)), None)
        # An approver's colleagues are not approvers.
        return ("parties" if role == roles.APPROVER[0] else "domains") + (f":{role}" if role else "")

    def _of_lines(self, uses: Mapping[int, str]) -> set[int]:
        """In a table of records that has a row for each line, the columns that are not the record's."""
        at = next((place for place, use in uses.items() if use == "reference"), None)
        if self.what != "records" or at is None:
            return set()
        firsts: dict[str, Sequence[str]] = {}
        later = [(firsts.setdefault(row[at], row), row) for row in self.sample if row[at:] and row[at]]
        pairs = [(first, row) for first, row in later if first is not row]
        found = {
            place
            for first, row in pairs
            for place, (one, other) in enumerate(zip(first, row, strict=False))
            if other and other != one and not self.is_sender(place)
        }
        if self.has_lines:
            for place, title in enumerate(self.titles):
                is_bare_sum = self._meant(place)[0] == "amount" and not re.search(r"(?i)order|\bpo\b|doc|grand", title)
                if self._meant(place)[0] in LINE_COLUMNS or (is_bare_sum and not pairs):
                    found.add(place)
        return found - {at}

    def _has(self, titles: str) -> bool:
        return any(_is(_words(title), titles) for title in self.titles)

    def _all_words(self, place: int) -> list[str]:
        return _split(self.titles[place])


def _is(words: str, titles: str) -> bool:
    return words in titles.replace(" ", "").split("|")


def _split(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b|[°º]", " ", title)))


@lru_cache(maxsize=4096)
def _words(title: str) -> str:
    """`P.O. No.` and `poNumber` give `po`, and `Total (EUR)` gives `total`."""
    words = _split(title)
    return "".join([word for word in words if word not in _FILLERS and word not in _CURRENCIES] or words)


@lru_cache(maxsize=1)
def _known() -> dict[str, tuple[str, int]]:
    # A bare `No.` is the document's in a list of orders, and is a poor guess beside any other.
    references = "|".join(
        [*exports.REFERENCES.values(), "reference|ref|refno|referenceno|referencenumber|number|no|nr|id"]
    )
    listed = {**exports.TITLES, "reference": references}
    known = {name_of(name): (name, 0) for names in OWN.values() for name in names}
    for use, titles in listed.items():
        for rank, title in enumerate(titles.replace(" ", "").split("|")):
            if use in ("amount", "reference") or title not in known:
                known[title] = use, rank
    return known
