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
