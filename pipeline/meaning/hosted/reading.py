"""Puts a mail to one model, and keeps of its answer what code can find in the mail."""

from collections.abc import Sequence
from dataclasses import replace

from handlers.kit import Mail, is_quoted
from pipeline.core.settings.models import CATEGORY, SECOND_READING
from pipeline.meaning.courtesy import tampering
from pipeline.meaning.hosted.panel import Panel
from pipeline.meaning.hosted.prompt import MailAnswer, NewsAnswer, Prompt, Rest, Shown
from pipeline.meaning.outcome import News, Reading

_LONGEST_QUOTE, _MOST_NEWS = 400, 8


def read(prompt: Prompt, mail: Mail, panel: Panel, *, after: Reading | None = None) -> Reading | None:
    """A reading `after` another is by a second model, which is asked the same question and told nothing more."""
    shown = prompt.show(mail, panel.withheld)
    found = panel.consult(
        SECOND_READING if after else CATEGORY,
        instructions=prompt.instructions,
        text=shown.text,
        schema=prompt.schema,
        avoid=after.model if after else None,
    )
    if found is None:
        return None
    answer = found.answer
    quoted = [one for one in answer.news if is_quoted(one.quote, *shown.quotable)]
    # With no news, the words may be an out-of-office's subject or a circular's footer.
    has_words = is_quoted(answer.rest_quote, *shown.quotable, mail.subject, mail.signature)
    if not (quoted or (has_words and not answer.news)):
        return Reading(model=found.model, is_grounded=False)
    news = _main(quoted[:_MOST_NEWS], prompt, mail, panel)
    hold = _hold(answer, news, shown, mail, has_words=has_words)
    if len(quoted) < len(answer.news):
        hold = hold or "The hosted model found more news, but not in words that are in the mail"
    if not found.is_whole:
        hold = hold or "The mail is longer than models.max_input_characters, so the hosted model did not see all of it"
    return Reading(
        model=found.model,
        news=news,
        hold=hold,
        is_impersonal=answer.rest in (Rest.AWAY, Rest.BULK),
        quote=_tidy(answer.rest_quote) if has_words else "",
        seen=tuple(sorted(shown.whole)),
    )


def _main(answers: Sequence[NewsAnswer], prompt: Prompt, mail: Mail, panel: Panel) -> tuple[News, ...]:
    """Without repeats and what is outranked, and with the anchor's own news first."""
    found: list[News] = []
    for answer in answers:
        spec = prompt.actions[answer.action][1]
        given = {(one.field, one.value.strip()) for one in answer.values if one.field in spec.fields}
        given = {(field, value) for field, value in given if value.casefold() not in ("", "false", "null")}
        # A document takes its own anchor.
        is_elsewhere = not mail.documents_of(*spec.documents) and panel.is_elsewhere(answer.record)
        news = News(
            action=answer.action,
            quote=_tidy(answer.quote),
            values=tuple(sorted(given)),
            elsewhere=_tidy(answer.record) if is_elsewhere else None,
        )
        if all(one.model_copy(update={"quote": news.quote}) != news for one in found):
            found.append(news)
    outranked = {(name, one.elsewhere) for one in found for name in prompt.actions[one.action][1].outranks}
    main = [one for one in found if (one.action, one.elsewhere) not in outranked or _is_own_bill(one, found, prompt)]
    return tuple(sorted(main or found, key=lambda one: one.elsewhere is not None))


def _is_own_bill(news: News, found: Sequence[News], prompt: Prompt) -> bool:
    """A bill is no earlier step of other news, unless that news names it, as a reminder names its invoice."""
    spec = prompt.actions[news.action][1]
    key = {value for field, value in news.values if field in spec.key}
    named = {value for one in found if one.action != news.action for _, value in one.values}
    return spec.payable and not (key and key <= named)


def _hold(answer: MailAnswer, news: Sequence[News], shown: Shown, mail: Mail, *, has_words: bool) -> str | None:
    if words := tampering(replace(mail, text="\n\n".join(shown.attached.values()))):
        return f"An attachment gives orders to a program: “{words.quote}”"
    if other := next((one.elsewhere for one in news if one.elsewhere), None):
        return f"The mail has news of another record, {other}"
    if len(news) > 1:
        return f"The mail has several pieces of news: {', '.join(one.action for one in news)}"
    if answer.rest is Rest.PERSON or (news and answer.rest is Rest.BULK):
        return "The hosted model finds that a person should read it" + (
            f": “{_tidy(answer.rest_quote)}”" if has_words else ""
        )
    return None


def _tidy(words: str) -> str:
    return " ".join(words.split())[:_LONGEST_QUOTE]
