"""Who the people in the notes are."""

from obsigate.core.cards import CardFilter
from obsigate.core.parts import Follows, Holds, Page, Step
from obsigate.core.workspace import Feature, KnownNames
from obsigate.features.people import activity, folders, kinds, newcomers, page, upkeep
from obsigate.features.people.activity import ContactDay, NamesChanged, record_contact
from obsigate.features.people.attendees import Attendee, as_attendees, attendees, meant
from obsigate.features.people.directory import (
    Activity,
    Person,
    as_name,
    everyone,
    frozen_names,
    get,
    has_name,
    is_frozen,
    is_known,
    is_left_alone,
    is_me,
    link,
    matches,
    my_names,
    named,
    named_in,
    names_someone_frozen,
    of_note,
    revision,
    with_a_birthday,
)
from obsigate.features.people.kinds import ask_to_add, attach
from obsigate.features.people.newcomers import person_card
from obsigate.features.people.upkeep import set_cadence

FEATURE = Feature(
    Follows("people.path"),
    KnownNames(has_name),
    kinds.CHOICE,
    newcomers.PERSON,
    newcomers.GROUP,
    newcomers.ALIAS,
    CardFilter(newcomers.is_not_on_another_card),
    *folders.KINDS,
    kinds.ADDITION,
    Step("people follow notes", upkeep.follow_notes, early=True),
    Step("people in cards", kinds.follow_in_cards),
    Step("people's activity", activity.refresh),
    Step("likely folders", folders.propose),
    Page("people", page.render),
    Holds(Person, "people", "id name path profile given card_id merged_into", counted_as="people"),
    Holds(Activity, "activity", "person_id last_interaction interactions tasks"),
    Holds(ContactDay, "contact_days", "person_id day source"),
    Holds("person_names", erasure="none"),
    Holds("touched_names"),
)
