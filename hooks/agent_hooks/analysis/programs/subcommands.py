"""Programs whose subcommand says what they do: publishing, infrastructure and database resets."""

from __future__ import annotations

from ...support.globs import prefix_lengths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

# For each rule, "programs": their subcommands. Words are wildcards, and `**` is any number of words.
_PUBLISH = {
    "npm pnpm yarn bun lerna": "publish, unpublish, deprecate, npm publish, run publish, dist-tag add, dist-tag rm",
    "cargo": "publish, yank",
    "poetry uv hatch flit pdm changeset vsce jsr deno": "publish",
    "twine": "upload",
    "semantic-release": "**",
    "goreleaser": "release",
    "gem": "push, yank",
    "docker podman nerdctl helm": "push, image push, compose push",
    "dotnet": "nuget push, nuget delete",
    "mvn mvnw": "** deploy",
    "gradle gradlew": "** publish",
}
_DESTROY = {
    "terraform tofu terragrunt": "destroy, run-all destroy, state rm, workspace delete",
    "pulumi": "destroy, down, stack rm",
    "cdk cdktf": "destroy",
    "serverless sls": "remove",
    "sam eksctl kind minikube": "delete",
    "kubectl oc": "delete, drain",
    "helm": "uninstall, delete, del, un",
    "aws": "s3 rm, s3 rb, * delete-*, * terminate-*, * purge-*, * deregister-*, * batch-delete-*, kms schedule-key-*",
    "gcloud az doctl hcloud": "** delete, ** delete-batch, ** purge, storage rm",
    "gsutil bq": "rm, rb",
    "rclone": "purge, delete",
    "docker podman nerdctl": "volume rm, volume remove, volume prune, system reset",
    "fly flyctl heroku": "destroy, * destroy, *:destroy, * delete",
    "vercel netlify wrangler firebase supabase railway": "remove, rm, delete, * delete, *:delete, * * delete",
}
_RESET = {
    "prisma": "migrate reset",
    "rails rake": "** db:reset, ** db:schema:load, ** db:migrate:reset, ** db:truncate_all, ** db:purge",
    "manage.py django-admin django": "flush, reset_db, migrate * zero",
    "artisan": "migrate:fresh, migrate:reset, migrate:refresh, db:wipe",
    "alembic": "downgrade base",
    "supabase": "db reset",
    "flyway": "** clean",
    "mix": "ecto.reset",
    "heroku": "pg:reset",
    "sequelize sequelize-cli": "db:migrate:undo:all",
    "typeorm": "schema:drop",
    "npm pnpm yarn bun": "db:reset, db:drop, run db:reset, run db:drop",
}
_DROP = {
    "dropdb": "**",
    "mysqladmin mariadb-admin": "** drop",
    "rails rake sequelize sequelize-cli": "** db:drop, ** db:drop:*",
    "mix": "ecto.drop",
    "dotnet": "ef database drop",
}
_DEPLOY_LIVE = {"fly flyctl wrangler firebase kamal": "deploy", "gcloud": "app deploy"}  # live unless told otherwise
_DEPLOY_WHERE_TOLD = {
    "kubectl oc": "apply, replace, rollout restart, rollout undo, set, scale, patch",
    "helm": "install, upgrade, rollback",
    "terraform tofu terragrunt": "apply",
    "pulumi railway": "up",
    "vercel": "**",
    "ansible-playbook": "**",
    "npm yarn bun": "*deploy*, run *deploy*",
    "pnpm": "deploy?*, run *deploy*",  # its own `deploy` only copies a package
    "gcloud": "* deploy, beta * deploy",
    "make just task mise rake cap fab netlify serverless sls cdk sst sam eb": "** *deploy*",
}
_TAKES_SQL = {
    "cockroach": "sql",
    "bq": "query",
    "turso": "db shell",
    "wrangler": "d1 execute",
    "prisma": "db execute",
    "manage.py django-admin": "dbshell",
    "rails": "db, dbconsole",
    "heroku": "pg:psql",
}
_COPIES = {"aws": "s3 cp, s3 mv, s3 sync", "gsutil": "cp, mv, rsync", "gcloud": "storage cp", "rclone": "copy, copyto"}
# pnpm and yarn run these from node_modules without being told to `exec`.
_NODE_TOOLS = "prisma vercel wrangler supabase netlify firebase cdk knex typeorm changeset lerna rimraf prettier tsx"
_SKIP_GIT_HOOKS = {"pre-commit lefthook husky": "uninstall"}
_FLAGGED = {  # a program, an option that turns it destructive, and the rule
    ("prisma", "--force-reset"): "db.reset",
    ("prisma", "--accept-data-loss"): "db.reset",
    ("knex", "--all"): "db.reset",
    ("terraform", "-destroy"): "infra.destroy",
    ("terraform", "--destroy"): "infra.destroy",
    ("tofu", "-destroy"): "infra.destroy",
}
_WHY = {
    "db.drop": "it drops a database",
    "db.reset": "it resets a database, and the data in it is lost",
    "infra.destroy": "it destroys cloud or cluster resources, or volumes",
    "infra.deploy": "it deploys to production",
    "git.skip-hooks": "it removes the repo's git hooks",
}
GLOBAL_OPTIONS = (
    "-n --namespace --context --kube-context --kubeconfig --cluster --server -H --host --profile --region --output "
    "--endpoint-url --project --subscription --prefix --filter -w --workspace --registry -C --cwd --dir --stack -c "
    "--config -a --app --env --stage -l --selector -chdir --message -m --exclude --include -g"
)
_PRODUCTION = {"prod", "production", "prd"}
_NOT_LIVE = {"staging", "stage", "preview", "dev", "development", "test", "sandbox", "local"}
_ONLY_LOOKS = set("plan status logs list ls check diff describe inspect env pull build whoami link dev login".split())
_REHEARSALS = {"test", "tests", "check", "validate", "verify"}  # in the name of a script or a task


def _listed(table: dict[str, str], name: str, operands: list[str]) -> bool:
    patterns = [pattern for names, row in table.items() if name in names.split() for pattern in row.split(", ")]
    return any(prefix_lengths(pattern.split(), operands) for pattern in patterns)


def match(call: Call) -> None:
    options = call.options(GLOBAL_OPTIONS.replace(" -m", "") if call.name == "gsutil" else GLOBAL_OPTIONS)
    name = call.name
    operands = [operand for operand in options.operands if not operand.startswith("+")]  # `cargo +nightly`
    if _only_rehearses(call, options):
        return
    if name in ("pnpm", "yarn") and operands and operands[0] in _NODE_TOOLS.split():
        call.run(call.args[call.args.index(operands[0]) :])
    elif _listed(_PUBLISH, name, operands) or (name == "docker" and options.has("--push")):
        _publish(call, operands)
    elif name == "aws" and operands[:2] == ["s3", "sync"] and options.has("--delete"):
        _mirror(call, operands[2:4])
    elif rule := _rule(call, options):
        call.risk(rule, _WHY[rule])
    elif _listed(_TAKES_SQL, name, operands):
        call.act_as("sqlite", *call.args)
    elif _listed(_COPIES, name, operands):
        paths = operands[2:4] if name in ("aws", "gcloud") else operands[1:3]
        call.act_as("scp", "--", *paths)


def _only_rehearses(call: Call, options: Options) -> bool:
    asks_for_help = "help" in options.operands[:1] + options.operands[-1:] or call.args[-1:] in (["-h"], ["-help"])
    return (
        asks_for_help
        or options.dry_run
        or options.has("--preview-only --check --snapshot")
        or call.args == ["--version"]
        or (call.name in ("cargo", "make", "just") and "-n" in call.args)
    )


def _publish(call: Call, operands: list[str]) -> None:
    from ..web import host_of, is_loopback

    if not any(is_loopback(host_of(arg)) for arg in call.args):  # a registry on this machine
        call.send("outbound.publish", " ".join([call.name, *operands[:1]]), "the package registry", call.args)


def _mirror(call: Call, paths: list[str]) -> None:
    call.act_as("rsync", "--delete", "--", *(path + "/" for path in paths))
    if any("://" in target for target in paths[1:]):
        call.risk("infra.destroy", _WHY["infra.destroy"])


def _rule(call: Call, options: Options) -> str:
    tables = {"db.drop": _DROP, "db.reset": _RESET, "infra.destroy": _DESTROY, "git.skip-hooks": _SKIP_GIT_HOOKS}
    rules = [rule for rule, table in tables.items() if _listed(table, call.name, options.operands)]
    if "plan" not in options.operands:
        rules += [rule for (name, flag), rule in _FLAGGED.items() if name == call.name and flag in call.args]
    if not rules and _deploys_to_production(call, options.operands):
        return "infra.deploy"
    return rules[0] if rules else ""


def _deploys_to_production(call: Call, operands: list[str]) -> bool:
    live_by_default = _listed(_DEPLOY_LIVE, call.name, operands)
    if not (live_by_default or "deploy" in call.name or _listed(_DEPLOY_WHERE_TOLD, call.name, operands)):
        return False
    settings = [call.scope.text(name) for name in call.scope.variables if name.endswith(("ENV", "STAGE", "PROFILE"))]
    words = _words([call.name, *call.args, *settings])
    task = _words([word for word in (call.name, *operands) if "deploy" in word])
    if not _ONLY_LOOKS.isdisjoint(operands[:1]) or "dry" in words or not _REHEARSALS.isdisjoint(task):
        return False
    return not words.isdisjoint(_PRODUCTION) or (live_by_default and words.isdisjoint(_NOT_LIVE))


def _words(texts: list[str]) -> set[str]:
    return set("".join(char if char.isalnum() else " " for char in " ".join(texts).lower()).split())
