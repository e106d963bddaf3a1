"""Finds bad news in the note to a document. Read whole, such a note is mostly about its attachment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from handlers.kit import Mail
from handlers.kit.sentences import sentences
from pipeline.meaning import odds, weighing
from pipeline.meaning.fitted import Fitted
from pipeline.meaning.outcome import SURE, Candidate
from pipeline.meaning.support import Support

if TYPE_CHECKING:
    from pipeline.meaning.local.model import LocalModel

#: The quick reader looks at so many sentences, and the tuned model at so many of those in which it finds news.
_MOST_SEARCHED, _MOST_READ = 200, 3


def with_asides_heeded(
    found: Candidate, mail: Mail, supports: Mapping[str, Support], model: "LocalModel", fitted: Fitted, *, local: bool
) -> Candidate:
    """A document's action is only proposed if one sentence, read alone, surely has bad news.

    Out of its context, a remark on what is billed often passes for good news.
    """
    support = supports[found.action or ""]
    if not support.announcing or found.confidence < SURE:
        return found
    rivals = [
        name
        for name, one in supports.items()
        if one.may_rival(support)
        and not (one.spec.documents or name in support.spec.outranks)
        and one.spec.adverse
        and weighing.may_be_sent(one)
    ]
    bare = replace(mail, subject="", documents=(), template=None)
    texts = (one.text for one in sentences(weighing.text_of(mail, supports))[:_MOST_SEARCHED])
    for text in [text for text in texts if weighing.may_have(model.by_words(bare, text), rivals)][:_MOST_READ]:
        opinion = model.opinion(bare, text, {}, tuned_too=local)
        name, likelihood = next(iter(odds.probabilities(opinion, fitted.odds, {}).items()))
        if name in rivals and likelihood >= SURE:
            return found.doubted(f"The mail can also be read as {name}")
    return found
