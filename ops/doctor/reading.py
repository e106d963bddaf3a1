"""Checks what mail is read with: the scanner, OCR, the handlers and the models."""

from collections.abc import Iterator

from pydantic import BaseModel

from ops.doctor.diagnosis import Diagnosis, Level
from ops.words import count
from pipeline.core.errors import Retryable, StageError
from pipeline.core.settings.models import BUILT_IN_STEPS, CATEGORY, COMPATIBLE, DEFAULT, SECOND_READING
from pipeline.core.settings.packs import shipped_packs
from pipeline.documents import malware
from pipeline.documents.scans.locating import locate_tesseract
from pipeline.meaning.hosted.tally import standings
from pipeline.meaning.local import fetching
from pipeline.meaning.local.advisor import provide_models
from pipeline.meaning.router.billing import Unpaid
from pipeline.meaning.router.providers import provider_for
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Ending
from pipeline.meaning.router.routes import Model
from pipeline.meaning.router.waits import model_waits
from workers.runtime import Runtime

_NO_ANSWER = {
    Ending.TRUNCATED: "its reply was cut off. Raise models.max_output_tokens, which its thinking counts towards",
    Ending.REFUSED: "it refused a harmless question. Name another model",
    Ending.INVALID: "its reply is not the JSON that was asked for. Name a model and a server that take a JSON schema",
}


class Greeting(BaseModel):
    ok: bool


def scanner(runtime: Runtime) -> Iterator[Diagnosis]:
    settings = runtime.settings.validation
    if not settings.clamd_url:
        yield Diagnosis("malware", Level.WARN, "files are not scanned. Run clamd, and set POSTROOM_CLAMD_URL")
        return
    try:
        malware.scan(b"postroom doctor", settings)
    except (Retryable, malware.Unscannable) as error:
        advice = "Files wait until it answers. Check POSTROOM_CLAMD_URL, and that this user may open its socket"
        yield Diagnosis("malware", Level.FAIL, f"{str(error).rstrip('.')}. {advice}")
    else:
        yield Diagnosis("malware", Level.OK, f"clamd at {settings.clamd_url} scanned a file")


def ocr(runtime: Runtime) -> Iterator[Diagnosis]:
    languages = runtime.settings.validation.ocr_languages
    try:
        yield Diagnosis("ocr", Level.OK, f"{locate_tesseract(languages)} reads {', '.join(languages)}")
    except Retryable as error:
        yield Diagnosis("ocr", Level.FAIL, f"{error}. Install tesseract-ocr, with a package for each language")


def handlers(runtime: Runtime) -> Iterator[Diagnosis]:
    if runtime.handlers:
        loaded = f"{len(runtime.handlers)} are loaded, with {count(len(runtime.actions), 'action')}"
        yield Diagnosis("handlers", Level.OK, f"{loaded}. Packs: {', '.join(runtime.packs)}")
    else:
        advice = f"Add your own, or set POSTROOM_PACKS to one of {', '.join(shipped_packs())}"
        yield Diagnosis("handlers", Level.WARN, f"none is loaded, so no mail leads to an action. {advice}")
    if unknown := sorted(runtime.settings.deciding.thresholds.keys() - runtime.actions.keys()):
        yield Diagnosis("thresholds", Level.WARN, f"no handler has the action {', '.join(unknown)}. Check its spelling")


def local_model(runtime: Runtime) -> Iterator[Diagnosis]:
    if not any(runtime.models.routes.of(step).local for step in _steps(runtime)):
        return
    try:
        folders = provide_models(runtime.handlers.values(), runtime.settings.understanding.model_folder)
    except fetching.Unavailable as error:
        advice = "Without it, what rests on a mail's words goes to a person. Put a copy in understanding.model_folder"
        yield Diagnosis("local model", Level.WARN, f"{error}. {advice}")
    else:
        yield Diagnosis("local model", Level.OK, f"it is in {' and '.join(map(str, folders))}")


def hosted_models(runtime: Runtime) -> Iterator[Diagnosis]:
    settings, routes = runtime.settings.models, runtime.models.routes
    steps = {model: step for step in reversed(_steps(runtime)) for model in routes.of(step).hosted}
    for model in sorted(steps):
        yield _ask(runtime, model, steps[model])
        if model.provider == COMPATIBLE and settings.openai_compatible.api_key and settings.is_free(str(model)):
            advice = "If its calls are charged for, add it to models.prices"
            yield Diagnosis(f"price of {model}", Level.WARN, f"it has none, so no budget binds it. {advice}")
    first, second = routes.of(CATEGORY).hosted, routes.of(SECOND_READING)
    if first and not second.optional and set(second.hosted) <= {first[0]}:
        advice = f"More mail goes to a person. Name one in models.steps.{SECOND_READING}"
        yield Diagnosis("second reading", Level.WARN, f"no other model checks {first[0]}. {advice}")


def budget(runtime: Runtime) -> Iterator[Diagnosis]:
    with runtime.reading() as connection:
        waits = model_waits(connection, runtime.settings.models)
    # Each model has just been asked, which tells more than its gate.
    yield from (Diagnosis("model budget", Level.WARN, wait.summary) for wait in waits if wait.model is None)


def standing(runtime: Runtime) -> Iterator[Diagnosis]:
    with runtime.reading() as connection:
        found = standings(connection, runtime.settings.models)
    for one in found:
        yield Diagnosis(f"standing at {one.step}", Level.WARN if one.needs_attention else Level.OK, one.summary)


def _steps(runtime: Runtime) -> list[str]:
    return [*BUILT_IN_STEPS, DEFAULT, *runtime.settings.models.steps]


def _ask(runtime: Runtime, model: Model, step: str) -> Diagnosis:
    """A real question, since a list of models shows neither unpaid bills nor a model that takes no schema."""
    settings, name = runtime.settings.models, f"model {model}"
    question = Question.of(step, 'Answer with the JSON object {"ok": true}.', "Good day.", Greeting, settings)
    try:
        reply = provider_for(model.provider, settings).ask(model, question)
    except Unpaid as error:
        return Diagnosis(name, Level.FAIL, f"{error}. Mail that needs it waits, and then goes on by itself")
    except Retryable as error:
        advice = f"Try again, and check the way to it and {model.provider.upper()}_BASE_URL"
        return Diagnosis(name, Level.FAIL, f"{error}. {advice}")
    except StageError as error:
        return Diagnosis(name, Level.FAIL, str(error))
    ending, _ = question.outcome_of(reply)
    if ending in _NO_ANSWER:
        return Diagnosis(name, Level.FAIL, _NO_ANSWER[ending])
    return Diagnosis(name, Level.OK, "it answers")
