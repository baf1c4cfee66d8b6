"""What the user owes to others, and what they are owed."""

from obsigate.core.cards import Observer
from obsigate.core.parts import Follows, Holds, Page, Recovery, Step, TodaySection
from obsigate.core.workspace import Feature
from obsigate.features.commitments import commitment, detection, facts, gestures, kinds, page
from obsigate.features.commitments.commitment import (
    Commitment,
    Ending,
    add_task,
    awaited_with_no_date,
    close,
    closed_on,
    closed_since,
    due_by,
    every,
    find,
    get,
    hand_over,
    move,
    moved_on,
    release_tasks,
    reopen,
    still_open,
    task_key,
    tasks_of,
    with_person,
    with_tasks,
)
from obsigate.features.commitments.gestures import MIRROR
from obsigate.features.commitments.kinds import COMMITMENT, ask_to_close
from obsigate.features.commitments.page import item, source_of, summary, without_our_lines
from obsigate.features.people import NamesChanged
from obsigate.features.people.page import PersonLines

FEATURE = Feature(
    kinds.COMMITMENT,
    kinds.DELEGATION,
    kinds.DROP_MANY,
    kinds.CLOSE,
    gestures.SUBJECT,
    gestures.MIRROR,
    Step("commitments closed meanwhile", kinds.withdraw_answered),
    Follows("commitments.source_ref"),
    Step("commitments follow", commitment.follow),
    Step("promises", detection.detect),
    NamesChanged(detection.follow_people),
    facts.FACT,
    Observer(facts.offer_promotion),
    TodaySection("loose_ends", "facts.title", facts.recent),
    Page("commitments", page.render, holds_originals=True, typed=gestures.typed),
    Recovery(gestures.adopt),
    PersonLines(page.by_person, page.tasks_shown),
    PersonLines(facts.by_person),
    Holds(
        Commitment,
        "commitments",
        """id direction person person_id text due status reason source source_ref asked_by made_on closed_at
        later_until card_id""",
        counted_as="commitments",
        lasting="true",
    ),
)
