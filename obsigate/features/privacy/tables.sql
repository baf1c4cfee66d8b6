-- Format 2

-- Cards that have let go of their quote or their line, which the automatic backups must then lose too.
CREATE TABLE forgotten_quotes (card_id TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TRIGGER forget_quote AFTER UPDATE OF origin_quote, text ON cards
WHEN old.origin_quote IS NOT NULL AND new.origin_quote IS NULL OR old.text != '•••' AND new.text = '•••'
BEGIN
    INSERT INTO forgotten_quotes SELECT new.id WHERE new.id NOT IN (SELECT card_id FROM forgotten_quotes);
END;
