"""The result of anchoring, as it is stored."""

from pydantic import BaseModel, ConfigDict

from models.states import AnchorMethod


class Anchor(BaseModel):
    model_config = ConfigDict(frozen=True)

    record_id: int
    method: AnchorMethod
    #: The reference as it was written, or the id of the mail that was answered.
    evidence: str
    #: Why a person must confirm it.
    doubt: str | None = None

    def doubted(self, doubt: str) -> "Anchor":
        return self.model_copy(update={"doubt": self.doubt or doubt})


class Part(BaseModel):
    """What a mail about several records says of one: its sentences, or one of its rows."""

    model_config = ConfigDict(frozen=True)

    #: None if no record has the reference that is `written`.
    anchor: Anchor | None
    written: str
    text: str
    #: The processing key of the attachment that it is from.
    document: str | None = None
    is_row: bool = False
    #: Whether some of its words are about other records too.
    is_shared: bool = False
    #: The template of the mail that is answered, if that was about this record.
    template: str | None = None

    def doubted(self, doubt: str | None) -> "Part":
        return self.model_copy(update={"anchor": self.anchor.doubted(doubt)}) if doubt and self.anchor else self


class Anchoring(BaseModel):
    model_config = ConfigDict(frozen=True)

    anchor: Anchor | None = None
    #: Why there is no anchor.
    reason: str | None = None
    #: By processing key, for each document that names something. None: it cannot be tied to one record.
    documents: dict[str, Anchor | None] = {}
    #: By processing key, for each bill that names several records: all of those.
    joint: dict[str, tuple[Anchor, ...]] = {}
    template: str | None = None
    answers_template: bool = False
    #: The item names something that has the shape of our references, known or not.
    names_references: bool = False
    #: The standing record under which its actions open records.
    standing: Anchor | None = None
    #: What its thread was about when it was anchored.
    thread_record_id: int | None = None
    #: For a mail about several records: the words about each, and the words about none.
    parts: tuple[Part, ...] = ()
    rest: str = ""
    #: If an alias that is learnt could change its anchor: the ids of those that were known for its numbers.
    aliases_seen: tuple[int, ...] | None = None

    def of_document(self, key: str) -> Anchor | None:
        return self.documents.get(key, self.anchor)

    def record_ids(self) -> set[int]:
        anchors = (self.anchor, *self.documents.values(), *(part.anchor for part in self.parts))
        return {anchor.record_id for anchor in anchors if anchor}

    def all_record_ids(self) -> set[int]:
        joint = {anchor.record_id for anchors in self.joint.values() for anchor in anchors}
        return self.record_ids() | joint | ({self.standing.record_id} if self.standing else set())

    @property
    def is_on_standing(self) -> bool:
        return bool(self.anchor and self.standing and self.anchor.record_id == self.standing.record_id)

    def is_settled(self) -> bool:
        """Whether nothing that arrives later could improve on it."""
        anchors = (self.anchor, *self.documents.values(), *(part.anchor for part in self.parts))
        return not self.is_on_standing and all(anchor and not anchor.doubt for anchor in anchors)

    def doubting_all_but(self, earlier: "Anchoring", doubt: str) -> "Anchoring":
        """This anchoring, with a doubt on each anchor that the earlier one was not sure of."""

        def checked(anchor: Anchor | None, before: Anchor | None) -> Anchor | None:
            known = anchor and before and before.record_id == anchor.record_id and not before.doubt
            return anchor if anchor is None or known else anchor.doubted(doubt)

        shared = {anchor.record_id: anchor for anchors in earlier.joint.values() for anchor in anchors}
        joint = {
            key: tuple(checked(one, shared.get(one.record_id)) for one in each) for key, each in self.joint.items()
        }
        documents = {key: checked(anchor, earlier.of_document(key)) for key, anchor in self.documents.items()}
        anchors = {"anchor": checked(self.anchor, earlier.anchor), "standing": checked(self.standing, earlier.standing)}
        known = {part.anchor.record_id for part in earlier.parts if part.anchor}
        parts = (one if one.anchor and one.anchor.record_id in known else one.doubted(doubt) for one in self.parts)
        return self.model_copy(update={**anchors, "joint": joint, "documents": documents, "parts": tuple(parts)})
