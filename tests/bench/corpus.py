"""Times a Markdown inbox at scale: `python -m tests.bench.corpus [--filed 10000] [--new 1000]`.

The text is generated: common words by Zipf's law, and a vocabulary of its own for each funder.
"""

import os
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, product
from pathlib import Path

import click

from pipeline.corpus.api import Corpus
from pipeline.review.triage.tasks import Group

TARGET_SECONDS = 60
FUNDERS = 100
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
#: What a new capture is, and the group that it should land in, in turn.
_MIX = (*[Group.AUTO_ROUTABLE] * 4, *[Group.SUGGESTED] * 4, Group.DEDUPE, Group.DISCARD)


class Writer:
    def __init__(self, root: Path, words: int) -> None:
        self._root, self._words, self._random = root, words, random.Random(8)
        vocabulary = self._random.sample(["".join(each) for each in product(_SYLLABLES, repeat=3)], 50_000)
        self._common = vocabulary[:30_000]
        self._weights = list(accumulate(1 / rank for rank in range(30, 30_030)))
        self._own = [vocabulary[30_000 + 150 * funder :][:150] for funder in range(FUNDERS)]
        self.slugs = vocabulary[-FUNDERS:]

    def roster(self) -> Path:
        rows = (f"{slug},{slug.title()} Foundation,{slug}.example\n" for slug in self.slugs)
        (self._root / "roster.csv").write_text("slug,name,domains\n" + "".join(rows))
        return self._root / "roster.csv"

    def body(self, funder: int) -> str:
        length = self._random.randint(self._words // 2, self._words * 3 // 2)
        words = self._random.choices(self._common, cum_weights=self._weights, k=length * 9 // 10)
        words += self._random.choices(self._own[funder], k=length // 10)
        self._random.shuffle(words)
        return " ".join(" ".join(words[at : at + 15]).capitalize() + "." for at in range(0, len(words), 15))

    def capture(self, path: str, title: str, host: str, body: str) -> None:
        (self._root / path).parent.mkdir(exist_ok=True)
        front = f'title: "{title}"\nexact_url: https://{host}/{path}\ncaptured_at: 2026-06-12T03:10:00Z'
        (self._root / path).write_text(f"---\n{front}\n---\n\n{body}\n")


def build(root: Path, filed: int, new: int, words: int) -> tuple[Corpus, Writer, list[str]]:
    writer, originals = Writer(root, words), []
    (root / "inbox").mkdir()
    for number in range(filed):
        body = writer.body(number % FUNDERS)
        writer.capture(f"{writer.slugs[number % FUNDERS]}/{number}.md", "News", "news.example", body)
        originals += [body] if number < new else []
    return Corpus(root, writer.roster()), writer, originals


def fill_inbox(writer: Writer, originals: list[str], new: int) -> dict[str, tuple[Group, str | None]]:
    expected: dict[str, tuple[Group, str | None]] = {}
    for number in range(new):
        path, group, funder = f"inbox/{number}.md", _MIX[number % len(_MIX)], number * 7 // 3 % FUNDERS
        slug = writer.slugs[funder]
        if group is Group.AUTO_ROUTABLE:
            writer.capture(path, f"{slug.title()} Foundation has news", f"{slug}.example", writer.body(funder))
        elif group is Group.SUGGESTED:
            writer.capture(path, "Annual Report 2024", "files.example", writer.body(funder))
        elif group is Group.DEDUPE:
            writer.capture(path, "News", "mirror.example", f"{originals[number % len(originals)]} Share this page.")
        else:
            writer.capture(path, "Page not found", f"{slug}.example", "Try the search box.")
        expected[path] = group, slug if group in (Group.AUTO_ROUTABLE, Group.SUGGESTED) else None
    return expected


@contextmanager
def timed(name: str, seconds: dict[str, float]) -> Iterator[None]:
    started, cpu = time.perf_counter(), time.process_time()
    yield
    seconds[name] = time.perf_counter() - started
    click.echo(f"{name:<18}{seconds[name]:7.1f} s  ({time.process_time() - cpu:.1f} s of CPU)")


@click.command(help=__doc__)
@click.option("--filed", type=click.IntRange(FUNDERS), default=10_000)
@click.option("--new", type=click.IntRange(1), default=1_000)
@click.option("--words", type=click.IntRange(100), default=600, help="A capture's mean length.")
def main(filed: int, new: int, words: int) -> None:
    seconds: dict[str, float] = {}
    click.echo(f"{new:,} new captures against {filed:,} filed, of {words} words, on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        corpus, writer, originals = build(Path(folder), filed, new, words)
        with timed("build the index", seconds):
            corpus.propose()
        expected = fill_inbox(writer, originals, new)
        with timed("propose", seconds):
            corpus.propose()
        with timed("list", seconds):
            items = [item for group in corpus.listing().groups.values() for item in group]
        with timed("apply", seconds):
            corpus.apply_all(by="benchmark")
        with timed("undo", seconds):
            corpus.undo(by="benchmark")
    right = sum(expected[item.path] == (item.group, item.suggestion and item.suggestion.target) for item in items)
    click.echo(
        f"{right:,} of {new:,} suggestions were the expected ones. The target for propose is {TARGET_SECONDS} s."
    )
    sys.exit(seconds["propose"] >= TARGET_SECONDS)


if __name__ == "__main__":
    main()
