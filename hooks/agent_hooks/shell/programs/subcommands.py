"""Programs whose subcommand says what they do: publishing, infrastructure and database resets."""

from __future__ import annotations

from ...globs import prefix_lengths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call
    from ..options import Options

# For each rule, "programs": their subcommands. Words are wildcards, and `**` is any number of words.
_PUBLISH = {
    "npm pnpm yarn bun lerna": "publish, unpublish, deprecate, npm publish, dist-tag add, dist-tag rm",
    "cargo": "publish, yank",
    "poetry uv hatch flit pdm changeset vsce jsr deno": "publish",
    "twine": "upload",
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
    "gsutil": "rm, rb",
    "rclone": "purge, delete",
    "docker podman nerdctl": "volume rm, volume remove, volume prune",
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
    "npm pnpm yarn bun make just task mise rake cap fab netlify serverless sls cdk sst sam eb gcloud": "** *deploy*",
}
_SKIP_GIT_HOOKS = {"pre-commit lefthook husky": "uninstall"}
_FLAGGED = {  # a program, an option that turns it destructive, and the rule
    ("prisma", "--force-reset"): "db.reset",
    ("prisma", "--accept-data-loss"): "db.reset",
    ("terraform", "-destroy"): "infra.destroy",
    ("tofu", "-destroy"): "infra.destroy",
    ("aws", "--delete"): "infra.destroy",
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
    "--config -a --app --env --stage -l --selector -chdir --message -m"
)
_PRODUCTION = {"prod", "production", "prd"}
_NOT_LIVE = {"staging", "stage", "preview", "dev", "development", "test", "sandbox", "local"}
_ONLY_LOOKS = {"plan", "status", "logs", "list", "ls", "check", "diff", "describe", "inspect", "env", "pull", "build"}


def _listed(table: dict[str, str], name: str, operands: list[str]) -> bool:
    patterns = [pattern for names, row in table.items() if name in names.split() for pattern in row.split(", ")]
    return any(prefix_lengths(pattern.split(), operands) for pattern in patterns)


def match(call: Call) -> None:
    options = call.options(GLOBAL_OPTIONS.replace(" -m", "") if call.name == "gsutil" else GLOBAL_OPTIONS)
    name, operands = call.name, options.operands
    rehearses = options.dry_run or options.has("--preview-only --check --version" if name != "helm" else "")
    if rehearses or "help" in operands[:1] + operands[-1:] or call.args[-1:] in (["-h"], ["-help"]):
        return
    if name in ("pnpm", "yarn") and operands[:1] in (["prisma"], ["vercel"], ["wrangler"], ["supabase"]):
        call.run(call.args[call.args.index(operands[0]) :])
    elif _listed(_PUBLISH, name, operands) or (name == "docker" and options.has("--push")):
        call.send("outbound.publish", f"{name} {' '.join(operands[:1])}", "the package registry", operands[1:])
    elif rule := _rule(call, options):
        call.risk(rule, _WHY[rule])


def _rule(call: Call, options: Options) -> str:
    tables = {"db.drop": _DROP, "db.reset": _RESET, "infra.destroy": _DESTROY, "git.skip-hooks": _SKIP_GIT_HOOKS}
    rules = [rule for rule, table in tables.items() if _listed(table, call.name, options.operands)]
    if "plan" not in options.operands:
        rules += [rule for (name, flag), rule in _FLAGGED.items() if name == call.name and flag in call.args]
    return rules[0] if rules else "infra.deploy" * _deploys_to_production(call, options.operands)


def _deploys_to_production(call: Call, operands: list[str]) -> bool:
    live_by_default = _listed(_DEPLOY_LIVE, call.name, operands)
    if not (live_by_default or "deploy" in call.name or _listed(_DEPLOY_WHERE_TOLD, call.name, operands)):
        return False
    settings = [call.scope.text(name) for name in call.scope.variables if name.endswith(("ENV", "STAGE", "PROFILE"))]
    text = " ".join([call.name, *call.args, *settings]).lower()
    words = set("".join(char if char.isalnum() else " " for char in text).split())
    if not _ONLY_LOOKS.isdisjoint(operands[:1]) or "dry" in words:
        return False
    return not words.isdisjoint(_PRODUCTION) or (live_by_default and words.isdisjoint(_NOT_LIVE))
