"""Cloud, cluster, hosting and VM tools: what they destroy, and the files that they copy."""

from __future__ import annotations

from ..web import host_of, is_loopback
from .tables import GLOBAL_OPTIONS, Invocation, are_named_for_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

_RESOURCES = {
    "terraform tofu terragrunt": "destroy, run-all|run destroy, state rm|push, workspace delete, force-unlock"
    ", ** apply -destroy|--destroy|-replace",
    "pulumi": "destroy|down, stack rm, state delete",
    "cdk cdktf helmfile": "destroy",
    "serverless sls sst kamal": "remove",
    "sam eksctl kops amplify": "delete",
    "eb": "terminate",
    "azd": "down",
    "kubectl oc": "delete|drain, replace --force, apply --prune",
    "helm": "uninstall|delete|del|un",
    "argocd": "app|appset|proj delete",
    "flux": "delete|uninstall",
    "nomad": "** stop -purge, volume delete",
    "aws": "s3 rm|rb, * delete-*|terminate-*|purge-*|deregister-*|batch-delete-*|admin-delete-*, kms schedule-key-*"
    ", ec2 release-address, organizations close-account",
    "gcloud az doctl hcloud linode-cli vultr-cli scw oci openstack": "** delete|delete-batch|purge|destroy|terminate",
    "gcloud": "storage rm, sql backups restore",
    "az": "storage remove",
    "doctl hcloud linode-cli": "** rebuild|rm",
    "gsutil bq s3cmd": "rm|rb",
    "s3cmd": "del",
    "mc": "rm|rb",
    "azcopy": "rm|remove",
    "rclone": "purge|delete|deletefile|cleanup",
    "fly flyctl heroku dokku": "destroy|*:destroy, * destroy|delete",
    "fly flyctl": "machine|machines|volume|volumes remove|rm, scale count 0",
    "vercel netlify wrangler firebase supabase railway": "remove|rm|delete|*:delete, * delete, * * delete",
    "vercel": "project|projects|blob rm|remove|del",
    "firebase": "database:remove|hosting:disable",
    "railway": "down",
    "render neon neonctl pscale modal": "* delete",
    "neon neonctl": "branches reset|restore",
    "modal": "volume rm",
    "turso": "db|group destroy",
    "runpodctl vastai": "remove|destroy",
    "kafka-topics kafka-topics.sh": "--delete",
    "rabbitmqctl": "reset|force_reset|purge_queue|delete_queue|delete_vhost",
    "etcdctl": "del --prefix",
}
_MACHINES = {
    "kind minikube multipass limactl colima orb orbctl lxc incus ddev": "delete",
    "k3d": "cluster delete",
    "kubeadm orb orbctl": "reset",
    "limactl rdctl": "factory-reset",
    "multipass": "purge",
    "vagrant lando qm pct": "destroy",
    "ddev": "stop --remove-data|-R",
    "virsh": "undefine|vol-delete|vol-wipe|snapshot-delete|snapshot-revert",
    "VBoxManage": "unregistervm --delete",
}
_SETTINGS = {
    "fly flyctl supabase": "secrets unset",
    "heroku dokku": "config:unset|config:remove|config:clear",
    "vercel": "env rm|remove",
    "netlify": "env:unset, env:import --replace-existing",
    "firebase": "functions:secrets:destroy|functions:config:unset",
    "doppler infisical": "* delete",
    "vault bao": "delete, kv delete|destroy, kv metadata delete, secrets|auth disable",
    "op": "item|vault|document delete",
    "aws": "lambda update-function-configuration --environment",  # which replaces every variable
    "gcloud": "** update --set-env-vars|--clear-env-vars|--remove-env-vars|--set-secrets|--clear-secrets",
}
_DNS = {
    "aws": "route53 change-resource-record-sets",
    "gcloud": "dns record-sets update|import, dns record-sets transaction execute",
    "az": "network dns ** remove-record",
    "vercel": "dns|domains|alias|certs rm|remove",
    "heroku": "domains:remove|domains:clear",
    "fly flyctl": "certs remove, ips release",
    "flarectl": "dns delete|update",
    "cloudflared": "tunnel delete, tunnel route dns --overwrite-dns|-f",
}
_DESTROYS = {
    "it destroys cloud or cluster resources, or volumes": _RESOURCES,
    "it destroys a virtual machine or a local cluster, and the data in it": _MACHINES,
    "it removes hosted secrets or settings, whose values cannot be read back": _SETTINGS,
    "it changes or removes DNS records or domains": _DNS,
    "it deletes backups": {"restic": "** forget", "borg": "delete|prune"},
}
_MIRRORS = {
    "aws": "s3 sync --delete",
    "gsutil": "rsync -d",
    "gcloud": "storage rsync --delete-unmatched-destination-objects",
    "rclone": "sync",
    "s3cmd": "sync --delete-removed",
    "mc": "mirror --remove",
}
_COPIES = {"aws": "s3 cp|mv|sync", "gsutil": "cp|mv|rsync", "gcloud": "storage cp", "rclone": "copy|copyto"}


def match(call: Call) -> bool:
    invocation = Invocation(call, f"{GLOBAL_OPTIONS} --name")
    if invocation.is_help_or_dry_run or (call.name in ("rclone", "gsutil") and "-n" in call.args):
        return False
    paths = invocation.operands[2:4] if call.name in ("aws", "gcloud") else invocation.operands[1:3]
    if invocation.is_in(_MIRRORS):
        call.act_as("rsync", "--delete", "--", *(path + "/" for path in paths))
    elif invocation.is_in(_COPIES):
        call.act_as("scp", "--", *paths)
    else:
        return not _loses_nothing(invocation) and invocation.risk_if_listed("infra.destroy", _DESTROYS)
    return True


def _loses_nothing(invocation: Invocation) -> bool:
    call, options = invocation.call, invocation.options
    if call.name == "aws":  # LocalStack and its like
        return is_loopback(host_of(options.value("--endpoint-url") or call.scope.text("AWS_ENDPOINT_URL")))
    if call.name == "wrangler":
        return options.has("--local")
    return call.name in ("kind", "k3d") and are_named_for_tests(options.values("--name") or invocation.operands[2:])
