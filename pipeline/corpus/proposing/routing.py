"""Chooses the funder or topic that a capture is about."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pipeline.corpus.captures.capture import Capture
from pipeline.corpus.proposing.evidence import Evidence, lead_of
from pipeline.corpus.proposing.likeness import Shelf
from pipeline.corpus.proposing.names import NameMention, Names
from pipeline.corpus.roster import Funder
from pipeline.corpus.storage.folder import TOPICS
from pipeline.review.triage.tasks import AUTO_ROUTABLE_AT, SUGGESTED_AT
from pipeline.review.triage.words import is_under, words_of

#: The characters of the body that are searched for names.
_START, _END = 3000, 1200
_OPENING_WORDS = 40
#: Below the lowest that the threshold can fall, so that a close call is never applied unseen.
_CLOSE_CALL = 0.88


@dataclass(frozen=True)
class Destination:
    confidence: float
    candidates: tuple[Evidence, ...]

    @property
    def rationale(self) -> str:
        text = ". But ".join(candidate.rationale for candidate in self.candidates)
        return text[0].upper() + text[1:] if text.startswith(("the ", "it ")) else text


class CaptureRouter:
    def __init__(self, roster: Sequence[Funder], topics: Sequence[str]) -> None:
        self._roster = {funder.slug: funder for funder in roster}
        self._names = Names(roster)
        self._topics = {topic: " ".join(words_of(topic.removeprefix(TOPICS))) for topic in topics}

    def route(self, capture: Capture, shelves: Sequence[Shelf]) -> Destination | None:
        ranked = sorted(self._gather(capture, shelves), key=lambda each: (-each.confidence, -each.mentions))
        if not ranked or ranked[0].confidence < SUGGESTED_AT:
            return None
        best, *others = ranked
        named = [each for each in ranked if each.is_named]
        if len(named) > 2 and not best.domain and sum(each.title == "exact" for each in named) != 1:
            # A round-up of many funders is general material.
            topic = next((each for each in ranked if each.target in self._topics), None)
            if topic and topic.confidence >= SUGGESTED_AT:
                return Destination(round(topic.confidence, 2), (topic,))
            if named[0].mentions <= named[2].mentions + 1:
                return None
        is_sure = best.confidence >= AUTO_ROUTABLE_AT and best.title == "exact"
        rivals = [each for each in others if each.confidence >= SUGGESTED_AT or each.is_in_opening]
        rivals = [each for each in rivals if each.is_named or not is_sure]
        if rivals:
            lowered = min(_CLOSE_CALL, best.confidence - (rivals[0].confidence - 0.5) / 2)
            return Destination(round(max(SUGGESTED_AT, lowered), 2), (best, rivals[0]))
        if any(each.title and each.target in self._roster for each in others):
            return Destination(round(min(best.confidence, _CLOSE_CALL), 2), (best,))
        if len(named) > 1:
            return Destination(round(min(best.confidence, AUTO_ROUTABLE_AT if is_sure else _CLOSE_CALL), 2), (best,))
        return Destination(round(best.confidence, 2), (best,))

    def _gather(self, capture: Capture, shelves: Sequence[Shelf]) -> list[Evidence]:
        found: dict[str, Evidence] = {}

        def of(target: str) -> Evidence:
            name = self._roster[target].name if target in self._roster else f"the topic {target.split('/')[-1]}"
            return found.setdefault(target, Evidence(target, name))

        owners = self._owners_of(host := capture.host)
        for slug, domain in owners.items():
            of(slug).domain, of(slug).is_subdomain = domain, host != domain
        in_title, in_body, namesakes = self._mentions(capture, owners)
        for mention in in_title:
            of(mention.slug).title = (of(mention.slug).title or "partial") if mention.is_short else "exact"
        for mention in in_body:
            evidence = of(mention.slug)
            if mention.is_short:
                evidence.short_mentions += 1
            else:
                evidence.mentions += 1
                evidence.is_prominent |= mention.is_as_funder
                evidence.is_in_opening |= mention.place < _OPENING_WORDS
        title = f" {' '.join(words_of(capture.title))} "
        for topic, words in self._topics.items():
            if words and f" {words} " in title and not any(each.is_named for each in found.values()):
                of(topic).title = "exact"
        # A namesake is like a funder's captures by the shared name alone.
        if (lead := lead_of(shelves)) and (shelves[0].target in found or shelves[0].target not in namesakes):
            of(shelves[0].target).lead = lead
        for shelf in shelves:
            if shelf.target in found:
                found[shelf.target].shelf = shelf
        return list(found.values())

    def _owners_of(self, host: str) -> dict[str, str]:
        """A funder whose site is under another's is meant by its own, longer domain."""
        owners = [(slug, own) for slug, each in self._roster.items() for own in each.domains if is_under(host, own)]
        longest = max((len(domain) for _, domain in owners), default=0)
        return {slug: domain for slug, domain in owners if len(domain) == longest}

    def _mentions(
        self, capture: Capture, owners: Collection[str]
    ) -> tuple[list[NameMention], list[NameMention], set[str]]:
        """In the title and in the body, without those that mean something else; and whose names those were."""
        prose = capture.prose
        if len(prose) > _START + _END:
            prose = f"{prose[:_START].rpartition(' ')[0]}\n\n{prose[-_END:].partition(' ')[2]}"
        in_title, in_body = self._names.find(capture.title), self._names.find(prose)
        # The body's capitals tell what a headline's cannot, such as that Red Alder Foundation is one name.
        whole = [each for each in in_body if not each.is_short]
        longer = {(each.slug, each.extended_by) for each in whole if each.extended_by}
        everyday = {each.slug for each in whole} - {each.slug for each in whole if not each.is_everyday}

        def is_meant(mention: NameMention) -> bool:
            if mention.extended_by or any((mention.slug, word) in longer for word in mention.neighbours):
                return mention.slug in owners and mention.extended_by == mention.neighbours[1]
            return mention.slug in owners or not (mention.is_everyday or mention.slug in everyday)

        namesakes = {each.slug for each in (*in_title, *in_body) if not each.is_short and not is_meant(each)}
        return list(filter(is_meant, in_title)), list(filter(is_meant, in_body)), namesakes
