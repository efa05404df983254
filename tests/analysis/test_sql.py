import pytest

from agent_hooks.analysis.sql import sql_effects
from agent_hooks.model.effects import UNKNOWN


def rules(sql):
    return [effect.rule for effect in sql_effects(sql)]


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE a",
        "drop database if exists a;",
        "Drop\n\tSchema a CASCADE",
        'DROP TABLE"a"',
        "TRUNCATE a",
        "TRUNCATE TABLE a, b",
        "ALTER TABLE a DROP COLUMN b",
        "ALTER TABLE a ADD c numeric(5, 2), DROP\n COLUMN b",
        "ALTER TABLE a DROP b",
        "SELECT 1;DROP TABLE a",
        "BEGIN; DROP TABLE a; COMMIT",
        "DO $$ BEGIN DROP TABLE a; END $$",
        "DO $x$ BEGIN DROP TABLE a; END $x$",
        "GO\nDROP TABLE a",
        "SELECT 1\nGO\nDROP TABLE a",
        "\\c shop\nDROP TABLE a",
        ".mode csv\nDROP TABLE a",
        f"DROP TABLE {UNKNOWN}",
        f"{UNKNOWN} DROP TABLE a",
    ],
)
def test_dropping_and_truncating_are_found(sql):
    assert rules(sql) == ["db.drop"]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM a",
        "delete from a returning *;",
        "UPDATE a SET b = 1",
        "DELETE FROM a WHERE 1=1",
        "DELETE FROM a WHERE 1 = 1;",
        "DELETE FROM a WHERE 1",
        "UPDATE a SET b = 1 WHERE TRUE",
        "UPDATE a SET b = (SELECT c FROM d WHERE e = 1)",
        "WITH old AS (SELECT id FROM b WHERE c = 1) DELETE FROM a",
        "EXPLAIN ANALYZE DELETE FROM a",
        "DELETE FROM a; SELECT * FROM a WHERE b = 1",
        "DELETE FROM nowhere",
        f"DELETE FROM {UNKNOWN}",
        f"UPDATE a SET b = {UNKNOWN}",
    ],
)
def test_a_change_to_every_row_is_found(sql):
    assert rules(sql) == ["db.all-rows"]


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "DELETE FROM a WHERE id = 1",
        "DELETE FROM a\nWHERE\nid = 1",
        "DELETE FROM a WHERE(id = 1)",
        'DELETE FROM"a"WHERE"b"=1',
        "DELETE FROM a WHERE 1=1 AND b = 2",
        "DELETE FROM a WHERE id IN (SELECT id FROM b)",
        "UPDATE a SET b = now() WHERE c = 'd'",
        "WITH old AS (SELECT 1) DELETE FROM a WHERE b = 1",
        f"DELETE FROM a WHERE {UNKNOWN}",
        f"DELETE FROM a {UNKNOWN}",
        "SELECT dropped, updated_at, truncate(b, 2) FROM deleted",
        "SELECT * FROM a FOR UPDATE",
        "WITH b AS (SELECT 1) SELECT * FROM a FOR UPDATE",
        "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 1",
        "INSERT INTO a VALUES (1) ON DUPLICATE KEY UPDATE b = 1",
        "CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)",
        "ALTER TABLE a ALTER COLUMN b DROP NOT NULL",
        "ALTER TABLE a DROP CONSTRAINT b",
        "GRANT UPDATE, DELETE, TRUNCATE ON a TO b",
        "EXPLAIN DELETE FROM a",
    ],
)
def test_other_statements_pass(sql):
    assert rules(sql) == []


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '; DROP TABLE a'",
        "SELECT 'it''s; DROP TABLE a'",
        "INSERT INTO log VALUES ('a);\nDELETE FROM a; (')",
        'SELECT "; DROP TABLE a"',
        "SELECT `; DROP TABLE a`",
        "SELECT $$; DROP TABLE a$$",
        "ALTER TABLE a DROP CONSTRAINT b, ALTER c DROP NOT NULL",
        "SELECT $x$; DROP TABLE a$x$",
        "SELECT '; DROP TABLE a",
        "-- DROP TABLE a",
        "SELECT 1; -- a; DROP TABLE a\nSELECT 2",
        "/* DROP TABLE a */",
        "/* a;\nTRUNCATE a; */ SELECT 1",
        "ALTER TABLE a ADD b text DEFAULT 'drop column'",
        "CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM a; DROP TABLE b; END $$ LANGUAGE plpgsql",
        "CREATE FUNCTION f() RETURNS void AS $body$ BEGIN SELECT 1; DROP TABLE b; END $body$ LANGUAGE plpgsql",
        "\\echo DROP TABLE a",
        "UPDATE a SET b = ';' WHERE c = 1",
        "UPDATE a SET b = '--' WHERE c = 1",
        "UPDATE a SET b = '(' WHERE c = 1",
        "DELETE FROM a -- not all;\nWHERE b = 1",
    ],
)
def test_look_alikes_in_strings_and_comments_pass(sql):
    assert rules(sql) == []


@pytest.mark.parametrize(
    ("sql", "rule"),
    [
        ("-- it's fine\nDROP TABLE a", "db.drop"),
        ("/* it's fine */ DROP TABLE a", "db.drop"),
        ("# a note\nDROP TABLE a", "db.drop"),
        ("DROP/**/TABLE a", "db.drop"),
        ("SELECT '--'; DROP TABLE a", "db.drop"),
        ("SELECT '/*'; DROP TABLE a; SELECT '*/'", "db.drop"),
        ("SELECT '\"', 'it''s', ''; DROP TABLE a", "db.drop"),
        ("SELECT 'C:\\'; DROP TABLE a", "db.drop"),
        ("SELECT $$it's$$; DROP TABLE a", "db.drop"),
        ("DELETE FROM a -- WHERE b = 1", "db.all-rows"),
        ("DELETE FROM a /* WHERE b = 1 */", "db.all-rows"),
        ("UPDATE a SET b = ' where c = 1'", "db.all-rows"),
        ('UPDATE a SET "where" = 2', "db.all-rows"),
    ],
)
def test_strings_and_comments_hide_no_statement_and_stand_for_no_where(sql, rule):
    assert rules(sql) == [rule]


def test_each_statement_gets_its_own_risk_and_reason():
    effects = sql_effects("UPDATE a SET b = 1; SELECT 1; DROP TABLE c; DELETE FROM d")
    assert [(effect.kind, effect.rule, effect.why.split()[0]) for effect in effects] == [
        ("risk", "db.all-rows", "UPDATE"),
        ("risk", "db.drop", "DROP"),
        ("risk", "db.all-rows", "DELETE"),
    ]
