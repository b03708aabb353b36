-- The cache that commit 9234946 wrote, as SQL.
PRAGMA application_id = 1097750369;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE failures(link TEXT PRIMARY KEY, checked INTEGER, since REAL, health INTEGER);
INSERT INTO "failures" VALUES('http://docs.org/page#gone',1798316909,1.79831690904966115954e+09,4);
INSERT INTO "failures" VALUES('http://docs.org/dead',1798316909,1.79831690904966115954e+09,4);
INSERT INTO "failures" VALUES('http://docs.org/denied',1798316909,1.79831690904966115954e+09,2);
INSERT INTO "failures" VALUES('http://docs.org/slow',1798316909,1.79831690904966115954e+09,3);
CREATE TABLE results(url TEXT PRIMARY KEY, checked INTEGER, status INTEGER, location BLOB, flags INTEGER, ids BLOB);
INSERT INTO "results" VALUES('http://docs.org/page',1798316909,200,NULL,3,X'7800');
COMMIT;
