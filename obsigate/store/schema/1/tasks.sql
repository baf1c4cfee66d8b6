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
