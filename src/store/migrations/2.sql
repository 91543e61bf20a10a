-- Format 2 adds checksums, and manifests that show when a row is missing.
--
-- A `checksum` is `row_checksum` of all other columns of its row, in order. NULL adds nothing to
-- it, so a later format can append a nullable column without rewriting any row.
--
-- Comments stay outside the statements, because SQLite saves the text of each one.

DROP INDEX fights_by_table;
DROP INDEX fights_by_previous;
DROP INDEX entries_by_key;
DROP INDEX library_by_name;
ALTER TABLE settings RENAME TO old_settings;
ALTER TABLE rulesets RENAME TO old_rulesets;
ALTER TABLE tables RENAME TO old_tables;
ALTER TABLE claims RENAME TO old_claims;
ALTER TABLE fights RENAME TO old_fights;
ALTER TABLE entries RENAME TO old_entries;
ALTER TABLE library RENAME TO old_library;

-- Which rows must exist, as JSON. `table_id` is 0 for the manifests of the whole database.
CREATE TABLE manifests (
    table_id INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    contents TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (table_id, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE settings (
    key      TEXT PRIMARY KEY,
    value    TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Every ruleset that a fight has used, whole, so that no edit of its file changes that fight. The
-- low 32 bits of `id` are the checksum of `name` and `source`, so a reference identifies any copy.
CREATE TABLE rulesets (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL,
    source TEXT NOT NULL
) STRICT;

-- `revision` is the one at which `fight` became the current fight.
CREATE TABLE tables (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    watch_token TEXT NOT NULL,
    fight       INTEGER NOT NULL,
    revision    INTEGER NOT NULL,
    checksum    INTEGER NOT NULL
) STRICT;

CREATE TABLE claims (
    table_id INTEGER NOT NULL,
    seat     TEXT NOT NULL,
    token    TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (table_id, seat)
) STRICT, WITHOUT ROWID;

-- `previous` is the ended fight into which undo continues. `dropped` means that the fight was
-- undone completely, and another command was given instead. `summary` is its state when it last
-- stopped being current. The rest describes its journal, and changes with every command:
-- `key_digest` is the sum of the checksums of its idempotency keys.
CREATE TABLE fights (
    id            INTEGER PRIMARY KEY,
    table_id      INTEGER NOT NULL,
    previous      INTEGER,
    dropped       INTEGER NOT NULL,
    began         TEXT NOT NULL,
    summary       TEXT NOT NULL,
    entry_count   INTEGER NOT NULL,
    journal_bytes INTEGER NOT NULL,
    key_digest    INTEGER NOT NULL,
    checksum      INTEGER NOT NULL
) STRICT;

-- The encounter before a fight's first command, as one step.
CREATE TABLE base_steps (
    id       INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    ruleset  INTEGER NOT NULL,
    step     TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

-- One row for each accepted command, undo included. `entry` is "undo", "redo", or a step as JSON.
-- `position` counts the entries of a fight from 0.
CREATE TABLE entries (
    table_id INTEGER NOT NULL,
    fight    INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    position INTEGER NOT NULL,
    ruleset  INTEGER,
    key      TEXT,
    entry    TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (table_id, fight, revision)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_by_key ON entries (table_id, key) WHERE key IS NOT NULL;

-- Creatures, parties and prepared encounters. `folded` is the name as it is searched for, `game` is
-- the id of a ruleset, and `source` is the file that the item came from, if any. `table_id` is the
-- table that an encounter belongs to. `summary` repeats, as JSON, the values of `stock` that a list
-- shows; it is NULL in a row of format 1.
CREATE TABLE library (
    id       INTEGER PRIMARY KEY,
    folded   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    game     TEXT NOT NULL,
    source   TEXT NOT NULL,
    stock    TEXT NOT NULL,
    table_id INTEGER,
    summary  TEXT,
    checksum INTEGER NOT NULL
) STRICT;

-- Two indexes of the items that are not deleted. They are tables, because SQLite cannot delete a
-- damaged row that its own index no longer matches.
CREATE TABLE library_names (
    folded TEXT NOT NULL,
    kind   TEXT NOT NULL,
    id     INTEGER NOT NULL,
    PRIMARY KEY (folded, kind, id)
) STRICT, WITHOUT ROWID;
CREATE TABLE library_ids (
    id     INTEGER PRIMARY KEY,
    folded TEXT NOT NULL,
    kind   TEXT NOT NULL
) STRICT;

-- The items that changed most recently, from which the search index in memory is updated. `nonce`
-- is random, because a rollback lets a `sequence` be used again.
CREATE TABLE library_changes (
    sequence INTEGER PRIMARY KEY,
    nonce    INTEGER NOT NULL,
    item_id  INTEGER NOT NULL
) STRICT;

-- What an unfinished import has changed in the library, as JSON, so that it can be reverted.
CREATE TABLE import_log (
    id       INTEGER PRIMARY KEY,
    record   TEXT NOT NULL,
    checksum INTEGER NOT NULL
) STRICT;

INSERT INTO settings SELECT key, value, row_checksum(key, value) FROM old_settings;

INSERT INTO rulesets SELECT DISTINCT row_checksum(name, source), name, source FROM old_rulesets;
CREATE TABLE ruleset_ids (old_id INTEGER PRIMARY KEY, new_id INTEGER);
INSERT INTO ruleset_ids SELECT id, row_checksum(name, source) FROM old_rulesets;

INSERT INTO tables SELECT *, row_checksum(id, name, watch_token, fight, revision) FROM old_tables;

INSERT INTO claims SELECT *, row_checksum(table_id, seat, token) FROM old_claims;

-- A reference to a missing ruleset keeps its old id, so that only its own fight is damaged.
INSERT INTO base_steps
SELECT *, row_checksum(id, table_id, ruleset, base) FROM (
    SELECT id, table_id, coalesce(new_id, ruleset) AS ruleset, base
    FROM old_fights LEFT JOIN ruleset_ids ON old_id = ruleset
);

INSERT INTO entries
SELECT *, row_checksum(table_id, fight, revision, position, ruleset, key, entry) FROM (
    SELECT table_id, fight, revision,
           row_number() OVER (PARTITION BY table_id, fight ORDER BY revision) - 1 AS position,
           coalesce(new_id, ruleset) AS ruleset, key, entry
    FROM old_entries LEFT JOIN ruleset_ids ON old_id = ruleset
);

INSERT INTO fights
SELECT *, row_checksum(
    id, table_id, previous, dropped, began, summary, entry_count, journal_bytes, key_digest
) FROM (
    SELECT id, old_fights.table_id, previous, dropped <> 0 AS dropped, began, summary,
           count(entry) AS entry_count,
           octet_length(base) + coalesce(sum(octet_length(entry)), 0) AS journal_bytes,
           coalesce(sum(row_checksum(key)), 0) AS key_digest
    FROM old_fights LEFT JOIN entries ON entries.table_id = old_fights.table_id AND fight = id
    GROUP BY id
);

INSERT INTO library
SELECT *, NULL, NULL, row_checksum(id, folded, kind, game, source, stock) FROM old_library;
INSERT INTO library_names SELECT folded, kind, id FROM library;
INSERT INTO library_ids SELECT id, folded, kind FROM library;

-- The ids of each manifest, as runs of consecutive numbers. An id that is only referred to is
-- included, so that a row which format 1 has lost is reported.
CREATE TABLE table_ids AS SELECT id FROM tables UNION SELECT table_id FROM fights;
CREATE TABLE id_ranges AS
SELECT table_id, kind, min(id) AS first_id, max(id) AS last_id FROM (
    SELECT *, id - row_number() OVER (PARTITION BY table_id, kind ORDER BY id) AS run FROM (
        SELECT 0 AS table_id, 'library' AS kind, id FROM library
        UNION SELECT 0, 'tables', id FROM table_ids
        UNION SELECT table_id, 'fights', id FROM fights
        UNION SELECT table_id, 'fights', fight FROM entries
        UNION SELECT id, 'fights', fight FROM tables
    )
) GROUP BY table_id, kind, run;
CREATE INDEX id_ranges_by_manifest ON id_ranges (table_id, kind);

INSERT INTO manifests
WITH id_manifests (table_id, kind) AS (
    VALUES (0, 'tables'), (0, 'library') UNION ALL SELECT id, 'fights' FROM table_ids
), all_manifests (table_id, kind, contents) AS (
    SELECT table_id, kind, json_object('live', json((
        SELECT json_group_array(json_array(first_id, last_id) ORDER BY first_id) FROM id_ranges
        WHERE id_ranges.table_id = id_manifests.table_id AND id_ranges.kind = id_manifests.kind
    ))) FROM id_manifests
    UNION ALL SELECT id, 'claims', format('%d', (SELECT count(*) FROM claims WHERE table_id = id))
    FROM table_ids
    UNION ALL SELECT 0, 'settings', json_group_array(key) FROM settings
    UNION ALL SELECT 0, 'last_ids', json_object(
        'table', max(
            coalesce((SELECT max(id) FROM table_ids), 0),
            coalesce((SELECT seq + 0 FROM sqlite_sequence WHERE name = 'old_tables'), 0)
        ),
        'fight', max(
            coalesce((SELECT max(last_id) FROM id_ranges WHERE kind = 'fights'), 0),
            coalesce((SELECT seq + 0 FROM sqlite_sequence WHERE name = 'old_fights'), 0)
        ),
        'item', max(
            coalesce((SELECT max(id) FROM library), 0),
            coalesce((SELECT seq + 0 FROM sqlite_sequence WHERE name = 'old_library'), 0)
        )
    )
)
SELECT *, row_checksum(table_id, kind, contents) FROM all_manifests;

-- A second copy, since many rows depend on one manifest. Created last, it is on distant pages.
CREATE TABLE spare_manifests (
    table_id INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    contents TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (table_id, kind)
) STRICT, WITHOUT ROWID;
INSERT INTO spare_manifests SELECT * FROM manifests;

DROP TABLE id_ranges;
DROP TABLE table_ids;
DROP TABLE ruleset_ids;
DROP TABLE old_entries;
DROP TABLE old_fights;
DROP TABLE old_claims;
DROP TABLE old_tables;
DROP TABLE old_rulesets;
DROP TABLE old_settings;
DROP TABLE old_library;
