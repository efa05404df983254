"""ORMs, migration tools and restores: what they would do to a database."""

from __future__ import annotations

from .database_choice import is_for_production, is_for_tests, risk_unless_local
from .disposable_databases import is_disposable
from .tables import GLOBAL_OPTIONS, Invocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_DJANGO = "manage.py django-admin django"
_TYPEORM = "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm"
_DOCTRINE = "console doctrine doctrine-migrations"
_DROPS = {
    "dropdb": "**",
    "mysqladmin mariadb-admin": "** drop",
    "rails rake sequelize sequelize-cli": "** db:drop|db:drop:*",
    "mix": "ecto.drop",
    "dotnet": "ef database drop",
}
_RESETS = {
    "prisma": "migrate reset, --force-reset|--accept-data-loss",
    "rails rake": "** db:reset|db:schema:load|db:migrate:reset|db:truncate_all|db:purge",
    _DJANGO: "flush|reset_db, migrate * zero",
    "artisan": "migrate:fresh|migrate:reset|migrate:refresh|db:wipe",
    "alembic": "downgrade base",
    "supabase": "db reset",
    "flyway": "** clean",
    "mix": "ecto.reset",
    "heroku": "pg:reset",
    "sequelize sequelize-cli": "db:migrate:undo:all",
    "typeorm": "schema:drop",
    "knex": "--all",
}
_RESETS_UNLESS_FOR_TESTS = {
    "drizzle-kit": "push* --force",
    _TYPEORM: "schema:drop",
    "mikro-orm": "schema:drop|schema:fresh --run|-r, migration:fresh",
    "sequelize sequelize-cli": "db:seed:undo:all",
    "ace payload": "migrat*:fresh|migrat*:reset|migrat*:refresh|db:wipe|db:truncate",
    "convex": "import --replace|--replace-all",
    "rails rake": "** db:seed:replant|db:structure:load|db:fixtures:load|db:setup|db:reset:*|db:purge:*"
    ", ** db:schema:load:*, ** db:migrate ** VERSION=0",
    _DJANGO: "reset_schema",
    "flask": "db downgrade base",
    _DOCTRINE: "d*:f*:l*|hautelook:fixtures:load !--append, d*:d*:d*|d*:s*:d*|orm:schema-tool:drop --force|-f"
    ", *migrate first|0",
    "phinx": "rollback -t=0|--target=0",
    "wp": "db reset|drop|clean|import, site empty",
    "bench": "** reinstall|drop-site|restore",
    "drush": "sql-drop|sql:drop|site-install|site:install|si|sql-sync|sql:sync",
    "mix": "ecto.rollback --all",
    "dotnet": "ef database update 0",
    "dotnet-ef": "database drop, database update 0",
    "liquibase": "** dropAll|drop-all",
    "mvn mvnw gradle gradlew": "** flyway:clean|*flywayClean|liquibase:dropAll",
    "goose": "** reset, ** down-to 0",
    "migrate": "** drop, ** down $",
    "dbmate": "** drop",
    "atlas": "schema clean",
    "diesel sqlx": "database|db reset|drop",
    "diesel": "migration revert|redo --all",
    "cargo": "sqlx database|db reset|drop",
    "sea-orm-cli": "migrate fresh|refresh|reset",
    "supabase": "stop --no-backup",
    "heroku": "pg:backups:restore|pg:copy|pg:push",
    "pg_restore": "--clean|-c --dbname|-d",
    "pg_dropcluster pg_resetwal": "?*",
    "mongorestore mongoimport": "--drop",
}
# Everyday work on a developer's own database, and a loss on any other.
_RESHAPES = {
    "prisma": "db push|seed, migrate dev !--create-only, migrate diff --shadow-database-url",
    "drizzle-kit": "push*",
    _TYPEORM: "schema:sync|migration:revert",
    "mikro-orm": "schema:update --run|-r, migration:down",
    "knex": "migrate:rollback|migrate:down|seed:run",
    "sequelize sequelize-cli": "db:migrate:undo",
    "rails rake": "** db:rollback|db:migrate:down|db:migrate:redo",
    "artisan ace": "migrat*:rollback",
    "alembic aerich": "downgrade",
    "flask": "db downgrade",
    _DOCTRINE: "d*:s*:u*|orm:schema-tool:update --force|-f",
    "mix": "ecto.rollback",
    "goose dbmate migrate": "** down|down-to|rollback|redo",
    "diesel sqlx": "migrat* revert|redo",
    "atlas": "schema apply",
}
_RESHAPES_HOSTED = {"supabase": "db push !--local !--db-url"}
_MIGRATES = {
    "prisma": "migrate deploy",
    f"drizzle-kit flyway {_DJANGO}": "migrate",
    "rails rake sequelize sequelize-cli": "** db:migrate|db:seed",
    "artisan": "migrate|db:seed",
    "alembic": "upgrade",
    "knex": "migrate:latest",
    _TYPEORM: "migration:run",
    _DOCTRINE: "d*:m*:m*",
    "mix": "ecto.migrate",
}
_TAKES_SQL = {
    "cockroach": "sql",
    "bq supabase wp": "query, db query",
    "turso": "db shell",
    "wrangler": "d1 execute",
    "prisma": "db execute",
    _DJANGO: "dbshell",
    "rails": "db|dbconsole",
    "heroku": "pg:psql",
    _TYPEORM: "query",
    "console": "dbal:run-sql|doctrine:query:sql",
    "drush": "sqlq|sql-query|sql:query",
}
_TAKES_CODE = {f"{_DJANGO} flask": "shell|shell_plus", "rails": "runner|r|console|c", "artisan": "tinker"}
_OWN_OPTIONS = {
    "pg_restore": "-d -h -p -U -j -n -t -F",
    "dropdb": "-h --host -p --port -U --username",
    "phinx": "-t --target -e -c",
    "alembic": "-c --config -n --name -x",
}
# These have a database of their own for tests. Laravel does not: without `.env.testing`, it takes the one in `.env`.
_TEST_SWITCHES = {"rails": "RAILS_ENV", "rake": "RAILS_ENV", "mix": "MIX_ENV"}
_TEST_SWITCHES |= dict.fromkeys(["sequelize", "sequelize-cli", "knex"], "NODE_ENV")
_ONLY_PRINTS = "--pretend --sql --dump-sql --plan --dryRun"
_WHY_RESET = "it resets a database, and the data in it is lost"


def match(call: Call) -> bool:
    invocation = Invocation(call, _OWN_OPTIONS.get(call.name, f"{GLOBAL_OPTIONS} -e --schema --settings --url"))
    if invocation.is_help_or_dry_run:
        return False
    if invocation.is_in(_TAKES_SQL):
        call.act_as("sqlite", *call.args)
    elif invocation.is_in(_TAKES_CODE):
        from ..inline.orm import scan

        scan(call, "\n".join([*call.args, call.stdin]))
    elif invocation.options.has(_ONLY_PRINTS) or _names_a_disposable_database(invocation):
        return False
    elif _is_switched_to_tests(call) and (invocation.is_in(_DROPS) or invocation.is_in(_RESETS)):
        risk_unless_local(call)  # DATABASE_URL outranks the switch
    elif invocation.is_in(_DROPS):
        call.risk("db.drop", "it drops a database")
    elif invocation.is_in(_RESETS) or (invocation.is_in(_RESETS_UNLESS_FOR_TESTS) and not is_for_tests(call)):
        call.risk("db.reset", _WHY_RESET)
    elif invocation.is_in(_RESHAPES_HOSTED):
        call.risk("db.reset", "it changes the schema of the hosted database, which can lose data")
    elif invocation.is_in(_RESHAPES):
        risk_unless_local(call)
    elif invocation.is_in(_MIGRATES) and is_for_production(call):
        call.risk("infra.deploy", "it migrates or seeds the production database")
    else:
        return False
    return True


def _names_a_disposable_database(invocation: Invocation) -> bool:
    call, options = invocation.call, invocation.options
    if call.name == "dropdb":
        return is_disposable(call, options.operand(0), options.value("-h --host"))
    return call.name == "prisma" and is_disposable(call, call.scope.text("DATABASE_URL"))


def _is_switched_to_tests(call: Call) -> bool:
    switch = _TEST_SWITCHES.get(call.name)
    return bool(switch and (call.scope.text(switch) == "test" or f"{switch}=test" in call.args))
