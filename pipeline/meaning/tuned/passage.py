"""What of a mail the local model reads, as tokens."""

import base64
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from sentencepiece import SentencePieceProcessor

from handlers.kit import Mail
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.view import REPLY_PREFIX
from pipeline.core.text import storable

#: The most tokens that are read in one go, and of each line of context among them.
MOST_TOKENS, _MOST_CONTEXT = 320, 20
_MOST_FILES, _LONGEST_SUBJECT = 4, 200
#: The pieces that begin the vocabulary, by their kind in SentencePiece's format.
_CONTROL, _UNKNOWN, _UNKNOWN_ID, _FIRST_WORD = 3, 2, 3, 260
# A reference or a link is a dozen tokens that say nothing of the news.
_REFERENCE = re.compile(
    r"(?<![\w/-])(?!USD|EUR|GBP|RMB|CNY)(?=[A-Za-z\d/-]{6})(?:[A-Z]{1,8}[-/]?){1,2}\d[A-Za-z\d/-]*|(?<![\d.,])\d{7,}"
)
# These scripts put no space between a link and the words around it.
_UNSPACED = "\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af\uff00-\uffef"
_NAME = rf"(?:(?![{_UNSPACED}])[\w.+-])"
_LINK = re.compile(rf"https?://[^\s{_UNSPACED}]+|(?<!{_NAME}){_NAME}{{1,64}}@{_NAME}+")
_RULE = re.compile(r"([-=_*~.])\1{2,}")


@dataclass(frozen=True)
class Passage:
    tokens: list[int]
    #: The sentences of the text that were read, each with its place among the tokens.
    sentences: list[tuple[Sentence, range]]

    @property
    def is_cut(self) -> bool:
        """Whether a sentence filled it, and so may have lost its end."""
        return any(len(places) >= MOST_TOKENS for _, places in self.sentences)


class Speller:
    def __init__(self, vocabulary: bytes) -> None:
        self._pieces = SentencePieceProcessor(model_proto=vocabulary)

    def tokens(self, text: str) -> list[int]:
        plain = _RULE.sub(r"\1", _REFERENCE.sub("X", _LINK.sub("@", storable(text))))
        found: list[int] = self._pieces.encode(" ".join(plain.split()))
        return found

    def passages(self, mail: Mail, text: str) -> Iterator[Passage]:
        """`text`, in as few parts as fit the model, each after the mail's context. There is always one."""
        context = self._context("Reply to our {}.", (mail.template or "").replace("_", " "))
        subject = REPLY_PREFIX.sub("", mail.subject[:_LONGEST_SUBJECT]).strip()
        context += self._context("Subject: {}." if mail.own_subject else "Re: {}.", subject)
        context += self._context("Attached: {}.", _files(mail))
        passage = Passage([*context], [])
        for sentence in sentences(text):
            # A line's end is no token, and a list's lines would run together.
            words = self.tokens(sentence.text.rstrip() + (";" if sentence.text.rstrip()[-1:].isalnum() else ""))
            if passage.sentences and len(passage.tokens) + len(words) > MOST_TOKENS:
                yield passage
                passage = Passage([*context], [])
            start = len(passage.tokens)
            passage.tokens.extend(words[:MOST_TOKENS])
            passage.sentences.append((sentence, range(start, len(passage.tokens))))
        yield passage

    def _context(self, form: str, words: str) -> list[int]:
        return self.tokens(form.format(words))[:_MOST_CONTEXT] if words else []


def _files(mail: Mail) -> str:
    names = (
        one.type if one.broad_type not in (None, "other") else PurePath(one.filename or "file").stem
        for one in mail.documents[:_MOST_FILES]
    )
    return ", ".join(re.sub(r"[\W\d_]+", " ", name or "").strip() or "file" for name in names)


def vocabulary_from(folder: Path) -> bytes:
    """The hub's tokenizer in SentencePiece's own format, in which it takes a fifth of the memory."""
    from sentencepiece import sentencepiece_model_pb2

    source = json.loads((folder / "tokenizer.json").read_bytes())
    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    pieces: Sequence[tuple[str, float]] = source["model"]["vocab"]
    for number, (piece, score) in enumerate(pieces):
        kind = _UNKNOWN if number == _UNKNOWN_ID else _CONTROL if number < _FIRST_WORD else None
        model.pieces.add(piece=piece, score=score, type=kind)
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(
        source["normalizer"]["normalizers"][1]["precompiled_charsmap"]
    )
    written: bytes = model.SerializeToString()
    return written
