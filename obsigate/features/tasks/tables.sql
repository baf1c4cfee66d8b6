-- Format 1

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    card_id TEXT NOT NULL REFERENCES cards (id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    line TEXT NOT NULL
);
CREATE INDEX tasks_by_card ON tasks (card_id);

CREATE TRIGGER tasks_need_an_approved_card BEFORE INSERT ON tasks
WHEN NOT EXISTS (SELECT 1 FROM cards WHERE id = new.card_id AND status = 'approved')
BEGIN
    SELECT RAISE(ABORT, 'a task needs an approved card');
END;

-- Format 2

ALTER TABLE tasks ADD COLUMN watched INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN gone_on TEXT;

CREATE TABLE mirrored_tasks (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL,
    description TEXT NOT NULL COLLATE NOCASE,
    due TEXT,
    mark TEXT NOT NULL,
    shown_on TEXT NOT NULL,
    done_on TEXT
);
CREATE INDEX mirrored_tasks_by_words ON mirrored_tasks (description);
