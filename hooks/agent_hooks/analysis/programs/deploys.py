"""Deploys, and other changes to what is live or paid for."""

from __future__ import annotations

from .tables import GLOBAL_OPTIONS, NOT_LIVE, PRODUCTION, Invocation, words_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_LIVE_BY_DEFAULT = {
    "fly flyctl wrangler firebase kamal convex": "deploy",
    "fly flyctl": "secrets set|import !--stage, apps|machine|machines restart|stop",
    "wrangler": "publish|rollback, versions deploy, d1 migrations apply --remote",
    "kamal": "redeploy|rollback",
    "gcloud": "app deploy",
    "vercel": "promote|rollback",
    "railway": "up|redeploy",
    "heroku": "rollback|releases:rollback|container:release|pipelines:promote|maintenance:on",
    "supabase": "functions deploy",
    "amplify": "publish",
    "eas": "submit",
    "fastlane": "deliver|supply|upload_to_app_store|upload_to_play_store",
    "shopify": "theme publish, theme push --live|--allow-live|--publish",
}
_UNREVIEWED = {
    "terraform tofu terragrunt": "** apply -auto-approve|--auto-approve",
    "pulumi": "up|update --yes|-y|--skip-preview|-f",
    "cdk": "deploy --require-approval=never",
}
_LIVE_WHERE_TOLD = {
    "kubectl oc": "apply|replace|set|scale|patch, rollout restart|undo",
    "helm": "install|upgrade|rollback",
    "helmfile": "apply|sync",
    "argocd": "app sync|rollback",
    "terraform tofu terragrunt": "apply",
    "pulumi azd": "up",
    "vercel": "**",
    "ansible-playbook": "!--syntax-check|--list-*",
    "npm yarn bun": "*deploy*, run *deploy*",
    "pnpm": "deploy?*, run *deploy*",  # its own `deploy` only copies a package
    "gcloud": "* deploy, beta * deploy, run services update|update-traffic, compute instances stop|reset",
    "aws": "ecs update-service, lambda update-function-code, cloudformation deploy|update-stack"
    ", ec2 stop-instances|reboot-instances, rds modify-db-*|reboot-db-*|stop-db-*",
    "az": "webapp|functionapp|containerapp deploy|up|update|restart|stop, deployment * create",
    "heroku": "config:set|restart|ps:restart|ps:scale|ps:stop",
    "eas": "update",
    "make just task mise rake composer cap fab netlify serverless sls cdk sst sam eb azd": "** *deploy*",
}
_COSTS_MONEY = {
    "aws": "ec2 run-instances|request-spot-*, * purchase-*, rds create-db-instance|create-db-cluster"
    ", eks create-cluster, route53domains register-domain",
    "gcloud": "compute|sql instances create, container clusters create|create-auto",
    "az": "vm|aks create",
    "doctl": "compute droplet create",
    "eksctl": "create cluster|nodegroup",
    "vastai runpodctl": "create instance|pod|pods",
    "vercel": "domains buy",
    "stripe": "** create|update|delete|cancel|post --live",
}
_OPENS_DATA = {
    "aws": "s3api put-bucket-acl|create-bucket --acl=public-*",
    "gsutil": "iam ch allUsers:* !-d",
    "gcloud": "storage buckets add-iam-policy-binding --member=allUsers",
}
_OTHER_HARM = {"it spends money": _COSTS_MONEY, "it opens a whole bucket to the public": _OPENS_DATA}
_ONLY_LOOKS = "plan status logs list ls check diff describe inspect env pull build whoami link dev login curl".split()
_ONLY_TESTS = {"test", "tests", "check", "validate", "verify"}  # in the name of a script or a task


def match(call: Call) -> bool:
    invocation = Invocation(call, f"{GLOBAL_OPTIONS} -m --require-approval --acl --member")
    operands, words = invocation.operands, invocation.words
    task = words_in(word for word in (call.name, *operands) if "deploy" in word)
    only_looks = bool(operands) and operands[0] in _ONLY_LOOKS
    if invocation.is_help_or_dry_run or "dry" in words or only_looks or _ONLY_TESTS & task:
        return False
    names_production = not words.isdisjoint(PRODUCTION)
    may_be_live = names_production or words.isdisjoint(NOT_LIVE)
    deploys = "deploy" in call.name or invocation.is_in(_LIVE_WHERE_TOLD)
    if (deploys and names_production) or (may_be_live and invocation.is_in(_LIVE_BY_DEFAULT)):
        call.risk("infra.deploy", "it deploys to production")
    elif may_be_live and invocation.is_in(_UNREVIEWED):
        call.risk("infra.deploy", "it applies a plan that nobody has seen, which may replace or destroy resources")
    elif deploys and task and call.scope.remote == "machine":
        call.risk("remote.change", "it deploys on another machine")
    else:
        is_emulated = invocation.options.has("--endpoint-url")
        return not is_emulated and invocation.risk_if_listed("infra.deploy", _OTHER_HARM)
    return True
