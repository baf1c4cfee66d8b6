CREATE TABLE model_readings (
    key TEXT PRIMARY KEY,
    ref TEXT NOT NULL,
    day TEXT NOT NULL,
    findings TEXT NOT NULL
);
CREATE INDEX model_readings_by_ref ON model_readings (ref);
