-- Saved data as schema version 2 wrote it. Every later release must open all of it: never edit this file.
PRAGMA user_version = 2;
CREATE TABLE notes (
    logdir TEXT NOT NULL, run TEXT NOT NULL,
    text TEXT NOT NULL, labels TEXT NOT NULL, hidden INTEGER NOT NULL, mark INTEGER NOT NULL,
    PRIMARY KEY (logdir, run)
);
CREATE TABLE views (
    logdir TEXT NOT NULL, name TEXT NOT NULL,
    query TEXT NOT NULL, updated REAL NOT NULL,
    PRIMARY KEY (logdir, name)
);
INSERT INTO notes VALUES('/logs/a','run_0','It''s the baseline.
学习率 was too high.','["best","paper, table 2"]',0,3);
INSERT INTO notes VALUES('/logs/a','.','','[]',1,0);
INSERT INTO notes VALUES('/logs/b','run_0','Another run_0','[]',0,10);
INSERT INTO views VALUES('/logs/a','Small rates','view=compare&filter=lr+%3C+1e-3',1700000000.5);
INSERT INTO views VALUES('/logs/b','Start','',1700000001.0);
CREATE TABLE choices (
    logdir TEXT NOT NULL, run TEXT NOT NULL, label TEXT NOT NULL, training TEXT NOT NULL,
    PRIMARY KEY (logdir, run)
);
INSERT INTO choices VALUES('/logs/a','run_0','Baseline','5f1c');
