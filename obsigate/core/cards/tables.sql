-- Format 1

CREATE TABLE cards (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    direction TEXT,
    person TEXT,
    person_id TEXT,
    due TEXT,
    origin_type TEXT NOT NULL,
    origin_ref TEXT,
    origin_line INTEGER,
    origin_quote TEXT,
    origin_day TEXT,
    detector TEXT,
    data TEXT NOT NULL,
    key TEXT NOT NULL,
    gist TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    result_id TEXT,
    created_at TEXT NOT NULL,
    decided_at TEXT,
    later_until TEXT,
    edited INTEGER NOT NULL,
    version INTEGER NOT NULL
);
CREATE INDEX cards_by_key ON cards (key);
CREATE INDEX cards_by_status ON cards (status, kind);
CREATE INDEX cards_by_origin ON cards (origin_ref);
CREATE INDEX cards_by_day ON cards (origin_day);
CREATE INDEX cards_by_reason ON cards (reason, decided_at);
CREATE INDEX cards_by_person ON cards (person_id);
CREATE INDEX cards_by_detector ON cards (detector, status);
CREATE INDEX cards_by_quote ON cards (json_extract(gist, '$.quote'));
CREATE INDEX cards_by_gist ON cards (
    json_extract(gist, '$.who'), json_extract(gist, '$.kind'), json_extract(gist, '$.verb')
);

CREATE TABLE card_options (
    id TEXT PRIMARY KEY,
    card_id TEXT NOT NULL REFERENCES cards (id) ON DELETE CASCADE,
    label TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX card_options_by_card ON card_options (card_id);

-- Format 2

ALTER TABLE cards ADD COLUMN maybe INTEGER NOT NULL DEFAULT 0;
ALTER TABLE cards ADD COLUMN shown_on TEXT;

UPDATE cards SET direction = json_extract(data, '$.as'), data = json_remove(data, '$.as') WHERE kind = 'fact';
CREATE INDEX cards_by_item ON cards (json_extract(data, '$.item'));
CREATE INDEX cards_by_first ON cards (json_extract(data, '$.repeats'));
