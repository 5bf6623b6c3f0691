// Only ever append to these lists.

export const REGISTRY_MIGRATIONS: readonly string[] = [
  `CREATE TABLE contents (digest TEXT PRIMARY KEY, content TEXT NOT NULL);
   CREATE TABLE modules (
     name TEXT NOT NULL, version TEXT NOT NULL, digest TEXT NOT NULL REFERENCES contents, description TEXT NOT NULL,
     files TEXT NOT NULL, publishedAt TEXT NOT NULL, publishedBy TEXT NOT NULL, deprecation TEXT,
     PRIMARY KEY (name, version));
   CREATE TABLE revisions (
     name TEXT NOT NULL, revision INTEGER NOT NULL, resolution TEXT NOT NULL, source TEXT NOT NULL,
     savedAt TEXT NOT NULL, savedBy TEXT NOT NULL, restores INTEGER,
     PRIMARY KEY (name, revision));
   CREATE TABLE clusters (name TEXT PRIMARY KEY, profile TEXT NOT NULL, kubernetes TEXT);
   CREATE TABLE tokens (
     id TEXT PRIMARY KEY, name TEXT NOT NULL, hash TEXT NOT NULL UNIQUE, scope TEXT NOT NULL, cluster TEXT,
     createdAt TEXT NOT NULL, createdBy TEXT NOT NULL, revokedAt TEXT);
   CREATE TABLE changes (
     id TEXT NOT NULL UNIQUE, time TEXT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL);`,
];

export const CLUSTER_MIGRATIONS: readonly string[] = [
  `CREATE TABLE facts (
     sequence INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
     object TEXT, UNIQUE (kind, namespace, name));
   CREATE INDEX deletions ON facts (sequence) WHERE object IS NULL;
   CREATE TABLE coverage (
     kind TEXT NOT NULL, namespace TEXT NOT NULL, freshUntil INTEGER NOT NULL, PRIMARY KEY (kind, namespace));
   CREATE TABLE ledger (horizon INTEGER NOT NULL, size INTEGER NOT NULL);
   INSERT INTO ledger VALUES (0, 0);
   CREATE TABLE decisions (id TEXT NOT NULL UNIQUE, time TEXT NOT NULL, decision TEXT NOT NULL);
   CREATE INDEX decisions_by_time ON decisions (time);
   CREATE TABLE counts (
     hour INTEGER PRIMARY KEY, allowed INTEGER NOT NULL, warned INTEGER NOT NULL, denied INTEGER NOT NULL);`,
  "CREATE TABLE agents (name TEXT PRIMARY KEY, time INTEGER NOT NULL, contact TEXT NOT NULL);",
  `ALTER TABLE decisions ADD COLUMN isDenial INTEGER AS (decision ->> 'verdict' = 'deny' AND NOT decision ->> 'dryRun');
   CREATE INDEX decisions_by_class ON decisions (isDenial, time);
   CREATE TABLE classes (isDenial INTEGER PRIMARY KEY, size INTEGER NOT NULL);
   INSERT INTO classes
     SELECT value, (SELECT count(*) FROM decisions WHERE isDenial = value) FROM json_each('[0, 1]');
   CREATE TRIGGER decision_added AFTER INSERT ON decisions
     BEGIN UPDATE classes SET size = size + 1 WHERE isDenial = new.isDenial; END;
   CREATE TRIGGER decision_removed AFTER DELETE ON decisions
     BEGIN UPDATE classes SET size = size - 1 WHERE isDenial = old.isDenial; END;
   CREATE TABLE totals (allowed INTEGER NOT NULL, warned INTEGER NOT NULL, denied INTEGER NOT NULL);
   INSERT INTO totals VALUES (0, 0, 0);`,
  "ALTER TABLE coverage ADD COLUMN fields TEXT;",
  `ALTER TABLE decisions ADD COLUMN isIndexed INTEGER NOT NULL DEFAULT false;
   CREATE INDEX decisions_to_index ON decisions (isIndexed) WHERE NOT isIndexed;
   CREATE TABLE terms (
     term INTEGER, time INTEGER, position INTEGER, signature INTEGER NOT NULL,
     PRIMARY KEY (term, time, position)) WITHOUT ROWID;
   CREATE TABLE rule_counts (
     hours INTEGER, start INTEGER, rule TEXT, isDryRun INTEGER,
     denied INTEGER NOT NULL, warned INTEGER NOT NULL, audited INTEGER NOT NULL,
     PRIMARY KEY (hours, start, rule, isDryRun)) WITHOUT ROWID;
   CREATE INDEX rule_counts_by_rule ON rule_counts (rule, hours, start);
   CREATE TRIGGER rule_count_emptied AFTER UPDATE ON rule_counts WHEN new.denied + new.warned + new.audited = 0
     BEGIN DELETE FROM rule_counts WHERE (hours, start, rule, isDryRun) = (new.hours, new.start, new.rule, new.isDryRun); END;
   CREATE TABLE rule_workloads (
     rule TEXT NOT NULL, namespace TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, time INTEGER NOT NULL,
     action TEXT NOT NULL, requests INTEGER NOT NULL, dryRuns INTEGER NOT NULL, UNIQUE (rule, namespace, kind, name));
   CREATE INDEX rule_workloads_by_time ON rule_workloads (rule, time);
   CREATE TRIGGER rule_workload_emptied AFTER UPDATE ON rule_workloads WHEN new.requests + new.dryRuns = 0
     BEGIN DELETE FROM rule_workloads WHERE rowid = new.rowid; END;
   ALTER TABLE counts ADD COLUMN dryAllowed INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE counts ADD COLUMN dryWarned INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE counts ADD COLUMN dryDenied INTEGER NOT NULL DEFAULT 0;
   UPDATE counts SET dryAllowed = dry.allowed, dryWarned = dry.warned, dryDenied = dry.denied FROM (
       SELECT hour, sum(verdict = 'allow') AS allowed, sum(verdict = 'warn') AS warned, sum(verdict = 'deny') AS denied
       FROM (SELECT unixepoch(time) / 3600 AS hour, decision ->> 'verdict' AS verdict FROM decisions
             WHERE decision ->> 'dryRun')
       GROUP BY hour) AS dry
     WHERE counts.hour = dry.hour;`,
];
