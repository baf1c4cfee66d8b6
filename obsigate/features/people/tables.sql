-- Format 1

CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    path TEXT UNIQUE,
    profile TEXT NOT NULL,
    given TEXT NOT NULL,
    contacts BLOB,
    card_id TEXT,
    merged_into TEXT REFERENCES people (id) ON DELETE CASCADE
);
CREATE INDEX people_by_name ON people (name COLLATE NOCASE);
CREATE INDEX people_merged ON people (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE person_names (
    key TEXT NOT NULL,
    person_id TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    rank INTEGER NOT NULL,
    PRIMARY KEY (key, person_id)
) WITHOUT ROWID;
CREATE INDEX person_names_by_person ON person_names (person_id);

CREATE TABLE person_activity (
    person_id TEXT PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    last_interaction TEXT,
    interactions TEXT NOT NULL,
    tasks TEXT NOT NULL
);
CREATE INDEX person_activity_by_day ON person_activity (last_interaction);

CREATE TABLE touched_names (key TEXT PRIMARY KEY) WITHOUT ROWID;

-- Format 2

-- The days of mails and past events, which are kept after the mail or the event has gone.
CREATE TABLE contact_days (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    day TEXT NOT NULL,
    source TEXT NOT NULL
);
CREATE INDEX contact_days_by_person ON contact_days (person_id, day);

CREATE TRIGGER numbers_go_with_their_owner AFTER DELETE ON people
BEGIN DELETE FROM held_numbers WHERE owner = old.id; END;
