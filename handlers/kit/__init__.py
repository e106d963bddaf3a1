"""All that a handler imports."""

from handlers.kit import values
from handlers.kit.amounts import Money, find_amounts
from handlers.kit.book import Deadline, Extent, History, State, extent_of
from handlers.kit.contract import (
    Action,
    ActionSpec,
    Handler,
    NothingFollows,
    Opens,
    OwnNumber,
    Reason,
    Resolution,
    Router,
    Unsure,
)
from handlers.kit.cued import CuedHandler
from handlers.kit.dates import find_dates, find_vague_dates
from handlers.kit.documents import Craft, DocumentSpec, Field
from handlers.kit.grounding import is_quoted, is_written
from handlers.kit.lexicon import Lexicon
from handlers.kit.matching import (
    Comparison,
    Difference,
    Item,
    Matching,
    Pair,
    Tolerances,
    is_charge,
    item_of,
    match_lines,
    side_by_side,
)
from handlers.kit.mention import Mention
from handlers.kit.phrases import Match, Phrases
from handlers.kit.stance import Stance, stance_of, stated
from handlers.kit.tables import untabled
from handlers.kit.view import Document, Event, Line, Mail, Record, Suggestion
from handlers.kit.vocabulary import roles

__all__ = [
    "Action",
    "ActionSpec",
    "Comparison",
    "Craft",
    "CuedHandler",
    "Deadline",
    "Difference",
    "Document",
    "DocumentSpec",
    "Event",
    "Extent",
    "Field",
    "Handler",
    "History",
    "Item",
    "Lexicon",
    "Line",
    "Mail",
    "Match",
    "Matching",
    "Mention",
    "Money",
    "NothingFollows",
    "Opens",
    "OwnNumber",
    "Pair",
    "Phrases",
    "Reason",
    "Record",
    "Resolution",
    "Router",
    "Stance",
    "State",
    "Suggestion",
    "Tolerances",
    "Unsure",
    "extent_of",
    "find_amounts",
    "find_dates",
    "find_vague_dates",
    "is_charge",
    "is_quoted",
    "is_written",
    "item_of",
    "match_lines",
    "roles",
    "side_by_side",
    "stance_of",
    "stated",
    "untabled",
    "values",
]
