"""Gathers the settings: the environment wins over `postroom.toml`, which wins over the defaults."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, SecretStr, ValidationError, ValidationInfo, field_validator, model_validator
from pydantic_core import ErrorDetails

from pipeline.core.addresses import url_of
from pipeline.core.errors import SetupError
from pipeline.core.settings.api import ApiSettings
from pipeline.core.settings.attention import AttentionSettings
from pipeline.core.settings.bindings import Bindings, Bound
from pipeline.core.settings.corpus import CorpusName, CorpusSettings
from pipeline.core.settings.documents import DocumentSettings
from pipeline.core.settings.fleet import (
    AnchoringSettings,
    Concurrency,
    DecidingSettings,
    LaneCaps,
    LedgerSettings,
    LogSettings,
    MatchingSettings,
)
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.settings.models import ModelSettings
from pipeline.core.settings.packs import DEFAULT_PACKS, NONE, OWN, PackNames, pack_of_folder, shipped_packs
from pipeline.core.settings.retention import RetentionSettings
from pipeline.core.settings.review import ReviewSettings
from pipeline.core.settings.section import Section
from pipeline.core.settings.serving import Listening
from pipeline.core.settings.smtp import SmtpSettings
from pipeline.core.settings.source import SourceSettings
from pipeline.core.settings.sources import (
    FolderSettings,
    GraphSettings,
    ImapSettings,
    LmtpSettings,
    Named,
    SentSettings,
)
from pipeline.core.settings.storage import StorageSettings
from pipeline.core.settings.subscribers import (
    WEBHOOK,
    AnySubscription,
    SubscriberName,
    Subscription,
    WebhookSubscription,
)
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.core.settings.validation import ValidationSettings
from pipeline.core.settings.values import check_url
from pipeline.core.settings.webhook import WebhookSettings

FILE_NAME = "postroom.toml"

#: Each variable, and the setting that it overrides.
VARIABLES = {
    "DATABASE_URL": "database_url",
    "REDIS_URL": "redis_url",
    "POSTROOM_PACKS": "packs",
    "POSTROOM_STORAGE_URL": "storage.url",
    "POSTROOM_STORAGE_ENDPOINT": "storage.endpoint",
    "POSTROOM_STORAGE_REGION": "storage.region",
    "POSTROOM_STORAGE_ACCESS_KEY": "storage.access_key",
    "POSTROOM_STORAGE_SECRET_KEY": "storage.secret_key",
    "ANTHROPIC_API_KEY": "models.anthropic.api_key",
    "ANTHROPIC_BASE_URL": "models.anthropic.base_url",
    "GROQ_API_KEY": "models.groq.api_key",
    "GROQ_BASE_URL": "models.groq.base_url",
    "OPENAI_COMPATIBLE_API_KEY": "models.openai_compatible.api_key",
    "OPENAI_COMPATIBLE_BASE_URL": "models.openai_compatible.base_url",
    "OPENAI_COMPATIBLE_MODEL": "models.openai_compatible.model",
    "OPENAI_COMPATIBLE_SECOND_MODEL": "models.openai_compatible.second_model",
    "POSTROOM_AUTHSERV_ID": "source.authserv_id",
    "POSTROOM_TRUST_UNCHECKED": "source.trust_unchecked",
    "POSTROOM_LMTP_URL": "lmtp.url",
    "POSTROOM_CLAMD_URL": "validation.clamd_url",
    "POSTROOM_WEBHOOK_URL": "webhook.url",
    "POSTROOM_WEBHOOK_SECRET": "webhook.secret",
    "POSTROOM_WEBHOOK_OLD_SECRET": "webhook.old_secret",
    "POSTROOM_LEASE_SECONDS": "ledger.lease_seconds",
    "POSTROOM_RETRY_BASE_SECONDS": "ledger.retry_base_seconds",
    "POSTROOM_RETRY_MAX_ATTEMPTS": "ledger.retry_max_attempts",
    "POSTROOM_SHADOW": "deciding.shadow",
    "POSTROOM_UNDO_SECONDS": "review.undo_seconds",
    "POSTROOM_SECRET_KEY": "review.secret_key",
    "POSTROOM_CONSOLE_URL": "review.console_url",
    "POSTROOM_WEB_HOST": "web.host",
    "POSTROOM_WEB_PORT": "web.port",
    "POSTROOM_FLOWER_HOST": "flower.host",
    "POSTROOM_FLOWER_PORT": "flower.port",
    "POSTROOM_METRICS_HOST": "metrics.host",
    "POSTROOM_METRICS_PORT": "metrics.port",
    "POSTROOM_LOG_LEVEL": "logs.level",
    "POSTROOM_LOG_FORMAT": "logs.format",
}
_READ_ELSEWHERE = ("POSTROOM_HOME", "POSTROOM_CACHE")


class Settings(Section):
    home: Path
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    packs: PackNames = DEFAULT_PACKS
    handler_folders: tuple[Path, ...] = ()
    storage: StorageSettings = StorageSettings()
    ledger: LedgerSettings = LedgerSettings()
    concurrency: Concurrency = Concurrency()
    lanes: LaneCaps = LaneCaps()
    imap: Named[ImapSettings] = Field(default_factory=dict)
    graph: Named[GraphSettings] = Field(default_factory=dict)
    folder: Named[FolderSettings] = Field(default_factory=dict)
    lmtp: LmtpSettings = LmtpSettings()
    mailboxes: Mapping[str, Bound] = Field(default_factory=dict)
    sent: SentSettings = SentSettings()
    source: SourceSettings = SourceSettings()
    ingestion: IngestionSettings = IngestionSettings()
    validation: ValidationSettings = ValidationSettings()
    anchoring: AnchoringSettings = AnchoringSettings()
    documents: DocumentSettings = DocumentSettings()
    understanding: UnderstandingSettings = UnderstandingSettings()
    models: ModelSettings = ModelSettings()
    deciding: DecidingSettings = DecidingSettings()
    matching: MatchingSettings = MatchingSettings()
    webhook: WebhookSettings = WebhookSettings()
    subscribers: Mapping[SubscriberName, AnySubscription] = {}
    api: ApiSettings = ApiSettings()
    attention: AttentionSettings = AttentionSettings()
    smtp: SmtpSettings = SmtpSettings()
    review: ReviewSettings = ReviewSettings()
    retention: RetentionSettings = RetentionSettings()
    web: Listening = Listening()
    flower: Listening = Listening()
    metrics: Listening = Listening()
    logs: LogSettings = LogSettings()
    corpora: dict[CorpusName, CorpusSettings] = Field(default_factory=dict)

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr) -> SecretStr:
        check_url(url.get_secret_value(), "postgresql", "postgres", "postgresql+psycopg")
        return url

    @field_validator("redis_url")
    @classmethod
    def _is_redis(cls, url: SecretStr) -> SecretStr:
        check_url(url.get_secret_value(), "redis", "rediss", "redis+socket", "unix")
        return url

    @field_validator("packs")
    @classmethod
    def _are_shipped(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        known = shipped_packs()
        if unknown := [name for name in names if name not in known]:
            raise ValueError(
                f"no pack named {unknown[0]!r} is shipped. Choose from {', '.join(known)}, with commas between them, "
                f"or say {NONE} for your own handlers alone"
            )
        return names

    @field_validator("subscribers")
    @classmethod
    def _have_distinct_names(
        cls, named: Mapping[str, Subscription], info: ValidationInfo
    ) -> Mapping[str, Subscription]:
        if WEBHOOK in named and getattr(info.data.get("webhook"), "url", None):
            raise ValueError(f"the name {WEBHOOK} is taken by POSTROOM_WEBHOOK_URL. Choose another")
        return named

    @model_validator(mode="after")
    def _binds_loaded_packs(self) -> Self:
        known = list(dict.fromkeys([*self.packs, OWN, *map(pack_of_folder, self.handler_folders)]))
        mailboxes = {f'mailboxes."{name}"': table for name, table in self.mailboxes.items()}
        for name, table in {**self.bindings().sources, **mailboxes}.items():
            if unknown := [pack for pack in table.packs or () if pack not in known]:
                advice = "Add it to packs or POSTROOM_PACKS, or choose" if unknown[0] in shipped_packs() else "Choose"
                raise ValueError(f"{name}.packs: no pack {unknown[0]!r} is loaded. {advice} from {', '.join(known)}")
        return self

    def bindings(self) -> Bindings:
        named: dict[str, Mapping[str, Bound]] = {"imap": self.imap, "graph": self.graph, "folder": self.folder}
        sources = {f"{kind}.{name}": table for kind, tables in named.items() for name, table in tables.items()}
        mailboxes = {address.strip().lower(): table for address, table in self.mailboxes.items()}
        return Bindings({**sources, "lmtp": self.lmtp}, mailboxes)

    def subscriptions(self) -> dict[str, Subscription]:
        return {**self.subscribers, **({WEBHOOK: WebhookSubscription.of(self.webhook)} if self.webhook.url else {})}

    def console_address(self) -> str:
        """What a link to the console starts with. Empty if no console has run in this home and none is set."""
        return (self.review.console_url or url_of(self.home, "console") or "").rstrip("/")

    def folders_of_handlers(self) -> list[Path]:
        """Those that settings name, relative to the home, and `handlers/` in the home if it is there."""
        named = [self.home / folder.expanduser() for folder in self.handler_folders]
        usual = self.home / "handlers"
        return named if usual in named or not usual.is_dir() else [usual, *named]


def find_home(environ: Mapping[str, str] = os.environ) -> Path:
    if chosen := environ.get("POSTROOM_HOME"):
        return Path(chosen).expanduser().resolve()
    return (Path(environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "postroom").resolve()


def load_settings(environ: Mapping[str, str] = os.environ, *, file: Path | None = None) -> Settings:
    """`file` is read in place of the home's own."""
    home = find_home(environ)
    file = file or home / FILE_NAME
    values = _read_file(file)
    if "home" in values:
        raise SetupError(f"{file}: home cannot be set in this file. Set POSTROOM_HOME")
    origins = {}
    for variable, name in VARIABLES.items():
        if value := environ.get(variable, "").strip():
            *sections, key = name.split(".")
            table = values
            for section in sections:
                table = table.setdefault(section, {}) if isinstance(table, dict) else table
            if isinstance(table, dict):
                table[key] = value
                origins[name] = variable
    try:
        return Settings(home=home, **values)
    except ValidationError as error:
        raise SetupError("\n".join(_explain(fault, origins, file) for fault in error.errors())) from None


def unknown_variables(environ: Mapping[str, str] = os.environ) -> list[str]:
    return sorted(
        name for name in environ if name.startswith("POSTROOM_") and name not in (*VARIABLES, *_READ_ELSEWHERE)
    )


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except NotADirectoryError:
        raise SetupError(f"POSTROOM_HOME is {path.parent}, which is not a folder") from None
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8, which TOML requires. Save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        advice = ". Put these lines under the header that is there already" if "twice" in str(error) else ""
        raise SetupError(f"{path} is not valid TOML: {error}{advice}") from None


def _explain(fault: ErrorDetails, origins: Mapping[str, str], file: Path) -> str:
    name = ".".join(str(part) for part in fault["loc"])
    where = origins.get(name) or (f"{file}: {name}" if name else str(file))
    if fault["type"] == "extra_forbidden":
        likely = difflib.get_close_matches(name, _names(Settings), n=1)
        return f"{where} is not a setting" + (f". Did you mean {likely[0]}?" if likely else "")
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return message if message.startswith("POSTROOM_") else f"{where}: {message}"


def _names(section: type[BaseModel], prefix: str = "") -> list[str]:
    names = []
    for name, field in section.model_fields.items():
        names.append(prefix + name)
        if isinstance(field.default, BaseModel):
            names += _names(type(field.default), f"{prefix}{name}.")
    return names
