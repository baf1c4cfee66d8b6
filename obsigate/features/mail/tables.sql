-- Format 1

CREATE TABLE mail_seen (digest TEXT PRIMARY KEY, day TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE mail_threads (
    card_id TEXT PRIMARY KEY REFERENCES cards (id) ON DELETE CASCADE,
    sealed BLOB NOT NULL
);

-- Format 2

CREATE TABLE mail_requests (
    id TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    topic TEXT NOT NULL,
    person_id TEXT REFERENCES people (id) ON DELETE CASCADE,
    is_mine INTEGER NOT NULL,
    sent TEXT NOT NULL,
    due TEXT,
    words TEXT NOT NULL,
    card_id TEXT REFERENCES cards (id) ON DELETE CASCADE
);

CREATE TABLE mail_replies (
    id TEXT PRIMARY KEY,
    parent TEXT NOT NULL,
    topic TEXT NOT NULL,
    is_mine INTEGER NOT NULL,
    sent TEXT NOT NULL,
    answer TEXT NOT NULL,
    due TEXT
);
CREATE INDEX mail_replies_by_parent ON mail_replies (parent);
CREATE INDEX mail_replies_by_topic ON mail_replies (topic);

CREATE TABLE mail_styles (
    person_id TEXT PRIMARY KEY REFERENCES people (id) ON DELETE CASCADE,
    day TEXT NOT NULL,
    language TEXT,
    familiar INTEGER,
    title TEXT,
    heard_on TEXT
);
