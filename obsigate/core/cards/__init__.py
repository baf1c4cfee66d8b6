"""The one queue of questions to the user: proposing, deciding, undoing, and remembering refusals."""

from obsigate.core.cards import queue
from obsigate.core.cards.card import (
    GONE,
    LEFT_OUT,
    REPEAT,
    Card,
    CardData,
    CardFilter,
    CardKind,
    Event,
    Observer,
    Option,
    Origin,
    draft,
    kind_of,
)
from obsigate.core.cards.decisions import (
    among,
    approve,
    expire,
    find,
    options_of,
    pending_from,
    record,
    reject,
    save,
    undo,
)
from obsigate.core.cards.proposals import (
    as_allowed,
    ask_on_its_own,
    keep_as_repeat,
    propose,
    reconcile,
    repeated,
    repeats_of,
)
from obsigate.core.parts import Follows, Holds, Page, Recovery, Step
from obsigate.core.workspace import Feature

FEATURE = Feature(
    queue.SUBJECT,
    Follows("cards.origin_ref", "cards.data"),
    Step("cards age", queue.age, daily=True),
    Page("cards", queue.render, holds_originals=True),
    Recovery(queue.retire_unknown),
    Holds(
        Card,
        "cards",
        """id kind maybe status reason text direction person person_id due origin_type origin_ref
        origin_line origin_quote origin_day detector data result_id created_at shown_on decided_at
        later_until edited""",
        counted_as="cards",
        lasting="reason IS NOT 'repeat' AND origin_type != 'voice'",
    ),
    Holds(Option, "card_options", "id card_id label value"),
)
