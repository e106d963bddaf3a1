"""The records that a reviewer is offered for a mail that names none."""

from sqlalchemy import Connection

from models.base import AnyRow
from pipeline.records import open_records, standing
from pipeline.review.matter import Matter

MOST_CANDIDATES = 8


def candidates_for(connection: Connection, matter: Matter) -> list[AnyRow]:
    """Its sender's open records, likeliest first."""
    if not (matter.dossier and matter.lacks_record):
        return []
    dossier = matter.dossier
    names = [*standing.names_of(dossier.author), *standing.names_of(dossier.reply_address)]
    rows = open_records.of_parties(connection, names, dossier.binding.admits)
    return open_records.likeliest(rows, dossier.all_text)[:MOST_CANDIDATES]
