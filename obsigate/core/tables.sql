-- Format 1

CREATE TABLE bookmarks (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO bookmarks VALUES ('installation', '"' || lower(hex(randomblob(3))) || '"');

CREATE TABLE pages (
    block TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    tidy_id TEXT NOT NULL,
    cleared_on TEXT,
    copies TEXT NOT NULL,
    seen TEXT NOT NULL,
    absorbed TEXT NOT NULL,
    deleted TEXT NOT NULL,
    tidy_asked INTEGER NOT NULL,
    digest TEXT NOT NULL
);

CREATE TABLE revisions (
    token TEXT PRIMARY KEY,
    block TEXT NOT NULL,
    at TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX revisions_by_block ON revisions (block);

CREATE TABLE note_edits (id TEXT PRIMARY KEY, path TEXT NOT NULL, sealed BLOB NOT NULL);

CREATE TABLE saved_bytes (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    at TEXT NOT NULL,
    ours INTEGER NOT NULL,
    sealed BLOB NOT NULL
);
CREATE INDEX saved_bytes_by_path ON saved_bytes (path, ours);

CREATE TABLE last_writes (path TEXT PRIMARY KEY, stamp TEXT NOT NULL);

CREATE TABLE warnings (key TEXT PRIMARY KEY, about TEXT NOT NULL, path TEXT, message TEXT NOT NULL, until TEXT);
CREATE INDEX warnings_by_topic ON warnings (about);

CREATE TABLE job_failures (key TEXT PRIMARY KEY, count INTEGER NOT NULL, retry_at TEXT NOT NULL);

-- Format 2

-- Format 1 named these warnings after Python modules. One that still applies is raised again under its new name.
DELETE FROM warnings WHERE about LIKE 'pages:obsigate.%';

-- The day of the last pass is the first time that the clock is compared with.
INSERT INTO bookmarks
SELECT 'clock', json_object('trusted', CAST(strftime('%s', json_extract(value, '$')) AS INTEGER))
FROM bookmarks WHERE name = 'last_day';

ALTER TABLE pages ADD COLUMN theirs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pages ADD COLUMN typed TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pages ADD COLUMN in_doubt TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pages ADD COLUMN moved TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pages ADD COLUMN settled TEXT NOT NULL DEFAULT '{}';
ALTER TABLE pages ADD COLUMN asked_again TEXT NOT NULL DEFAULT '[]';
ALTER TABLE pages ADD COLUMN cleared_at TEXT;

-- The phone numbers that masking would not know by their shape.
CREATE TABLE held_numbers (owner TEXT PRIMARY KEY, sealed BLOB NOT NULL);

CREATE TABLE recent_pages (digest TEXT PRIMARY KEY, block TEXT NOT NULL, replaced_at TEXT, sealed BLOB NOT NULL);
