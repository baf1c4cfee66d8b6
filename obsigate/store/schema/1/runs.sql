CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    ref TEXT,
    status TEXT NOT NULL,
    started_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    model TEXT,
    usage TEXT NOT NULL,
    cost REAL,
    charged REAL NOT NULL,
    counts TEXT NOT NULL,
    error TEXT
);
CREATE INDEX runs_by_time ON runs (updated_at);
