CREATE TABLE answers (question TEXT PRIMARY KEY, sources TEXT NOT NULL, text TEXT, awaits_model INTEGER NOT NULL);
