-- ClusterStore/1099fb80c249d1c0a9f8518c4f1b652c33648cbd23523253c2a2fe82fbad8619.sqlite
CREATE TABLE migrations (number INTEGER PRIMARY KEY);
INSERT INTO migrations VALUES(1);
CREATE TABLE facts (
     sequence INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL,
     object TEXT, UNIQUE (kind, namespace, name));
INSERT INTO facts VALUES(1,'core/Node','','worker','{"apiVersion":"v1","kind":"Node","metadata":{"name":"worker"}}');
INSERT INTO facts VALUES(3,'core/Namespace','','shop','{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"shop","labels":{"stage":"live"}}}');
INSERT INTO facts VALUES(4,'core/Node','','gone',NULL);
CREATE TABLE coverage (
     kind TEXT NOT NULL, namespace TEXT NOT NULL, freshUntil INTEGER NOT NULL, PRIMARY KEY (kind, namespace));
INSERT INTO coverage VALUES('core/Node','',4070908800000);
INSERT INTO coverage VALUES('core/Namespace','',4070908800000);
CREATE TABLE ledger (horizon INTEGER NOT NULL, size INTEGER NOT NULL);
INSERT INTO ledger VALUES(0,153);
CREATE TABLE decisions (id TEXT NOT NULL UNIQUE, time TEXT NOT NULL, decision TEXT NOT NULL);
INSERT INTO decisions VALUES('d1','2099-01-01T00:00:01.000Z','{"id":"d1","time":"2099-01-01T00:00:01.000Z","verdict":"deny","user":"developer","operation":"CREATE","kind":"Deployment","namespace":"shop","name":"web","subresource":"","dryRun":false,"profile":"own@3","judgedBy":"agent","findings":[{"rule":"own/replicas","action":"deny","path":"spec.replicas","message":"It''s too many."}]}');
INSERT INTO decisions VALUES('d2','2099-01-01T00:00:02.000Z','{"id":"d2","time":"2099-01-01T00:00:02.000Z","verdict":"deny","user":"developer","operation":"CREATE","kind":"Deployment","namespace":"shop","name":"web","subresource":"","dryRun":true,"profile":"own@3","judgedBy":"agent","findings":[{"rule":"own/replicas","action":"deny","path":"spec.replicas","message":"It''s too many."}]}');
INSERT INTO decisions VALUES('d3','2099-01-01T00:00:03.000Z','{"id":"d3","time":"2099-01-01T00:00:03.000Z","verdict":"warn","user":"developer","operation":"CREATE","kind":"Deployment","namespace":"shop","name":"web","subresource":"","dryRun":false,"profile":"own@3","judgedBy":"agent","findings":[{"rule":"own/replicas","action":"warn","path":"spec.replicas","message":"It''s too many."}]}');
INSERT INTO decisions VALUES('d4','2099-01-01T00:00:04.000Z','{"id":"d4","time":"2099-01-01T00:00:04.000Z","verdict":"allow","user":"developer","operation":"CREATE","kind":"Deployment","namespace":"shop","name":"web","subresource":"","dryRun":false,"profile":"own@3","judgedBy":"agent","findings":[{"rule":"own/replicas","action":"audit","path":"spec.replicas","message":"It''s too many."}]}');
CREATE TABLE counts (
     hour INTEGER PRIMARY KEY, allowed INTEGER NOT NULL, warned INTEGER NOT NULL, denied INTEGER NOT NULL);
INSERT INTO counts VALUES(1130808,8,1,2);
CREATE INDEX deletions ON facts (sequence) WHERE object IS NULL;
CREATE INDEX decisions_by_time ON decisions (time);
