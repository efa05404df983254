"""Programs whose subcommand says what they do: leads each to the families whose tables may list it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..call import Call

# Each module here has `match(call)`, which says whether the call was one of its own.
FAMILIES = {
    "guests": "sail ddev lando vagrant multipass limactl colima fly flyctl gcloud heroku railway kamal",
    "publishing": "twine semantic-release goreleaser hf huggingface-cli",
    "posting": "aws gog himalaya hub tea gt az jira",
    "migrations": (
        "prisma drizzle-kit typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm knex sequelize "
        "sequelize-cli ace payload rails rake manage.py django-admin django alembic flask aerich artisan console "
        "doctrine doctrine-migrations phinx wp drush mix dotnet-ef liquibase flyway goose migrate dbmate atlas diesel "
        "sqlx sea-orm-cli supabase heroku dropdb mysqladmin mariadb-admin pg_restore pg_dropcluster pg_resetwal "
        "mongorestore mongoimport cockroach bq turso wrangler convex bench"
    ),
    "secret_stores": (
        "vault bao op bw bws lpass pass gopass rbw keyring secret-tool security doppler infisical sops ansible-vault "
        "chamber dotenvx aws aws-vault gcloud az kubectl oc heroku railway netlify fly flyctl firebase supabase "
        "wrangler doctl pulumi terraform tofu rails gpg git-credential-osxkeychain git-credential-manager "
        "docker-credential-desktop docker-credential-osxkeychain rclone"
    ),
    "cloud": (
        "terraform tofu terragrunt pulumi cdk cdktf sst serverless sls sam eb amplify azd eksctl kops kind "
        "minikube k3d kubeadm kubectl oc helm helmfile argocd flux nomad aws gcloud az doctl hcloud linode-cli "
        "vultr-cli scw oci openstack gsutil bq rclone s3cmd mc azcopy fly flyctl heroku vercel netlify wrangler "
        "firebase supabase railway render neon neonctl pscale turso modal runpodctl vastai kamal dokku doppler "
        "infisical vault bao op flarectl cloudflared kafka-topics kafka-topics.sh rabbitmqctl etcdctl restic borg "
        "vagrant multipass limactl colima orb orbctl rdctl virsh VBoxManage qm pct lxc incus ddev lando"
    ),
    "deploys": (
        "terraform tofu terragrunt pulumi cdk sst serverless sls sam eb amplify azd kubectl oc helm helmfile argocd "
        "aws gcloud az doctl eksctl fly flyctl heroku vercel netlify wrangler firebase supabase railway convex kamal "
        "ansible-playbook cap eas fastlane shopify vastai runpodctl stripe gsutil"
    ),
    "system": (
        "shutdown reboot halt poweroff init telinit systemctl service loginctl launchctl crontab userdel deluser "
        "groupdel passwd chpasswd chsh usermod dscl sysadminctl net iptables ip6tables nft ufw pfctl netsh setenforce "
        "csrutil spctl tccutil tmutil timeshift snapper btrfs vssadmin wbadmin bcdedit reg schtasks wslconfig "
        "security defaults setx osascript ip ifconfig nmcli"
    ),
    "devices": "adb fastboot emulator avdmanager simctl devicectl ideviceinstaller esptool esptool.py idf.py nrfjprog",
    "system_packages": "apt apt-get dnf yum pacman dpkg rpm brew do-release-upgrade",
}
_NODE_MANAGERS = "npm pnpm yarn bun"
_TASK_RUNNERS = f"{_NODE_MANAGERS} make just task mise rake fab composer"
# Each family's programs, then its cues. These programs run all day, so it is loaded only if an argument holds a cue.
ON_CUE = {
    "publishing": (
        f"{_NODE_MANAGERS} lerna cargo poetry uv hatch flit pdm changeset vsce ovsx jsr deno gem pod dart flutter mix "
        "docker podman nerdctl helm dotnet mvn mvnw gradle gradlew",
        "publish deprecate dist-tag yank push delete deploy",
    ),
    "migrations": ("dotnet cargo mvn mvnw gradle gradlew", "database sqlx flyway liquibase"),
    "deploys": (_TASK_RUNNERS, "deploy"),
    "system_packages": ("uv", "break-system"),
}
# pnpm, yarn and bun run these from node_modules without being told to `exec`.
_NODE_TOOLS = (
    "prisma drizzle-kit typeorm mikro-orm knex sequelize sequelize-cli payload convex vercel wrangler supabase netlify "
    "firebase cdk sst serverless sls eas changeset lerna rimraf prettier tsx dotenv"
)
_NODE_OPTIONS = "--filter -F -C --dir --cwd"


def match(call: Call) -> None:
    if call.name in ("pnpm", "yarn", "bun") and (command := _node_tool(call)):
        call.run(command)
    elif call.name in ("pre-commit", "lefthook", "husky") and call.options().operand(0) == "uninstall":
        call.risk("git.skip-hooks", "it removes the repo's git hooks")
    else:
        for family in _families_of(call):
            if __import__(family, globals(), level=1).match(call):
                break


def _node_tool(call: Call) -> list[str]:
    words = call.options(_NODE_OPTIONS, in_order=True).operands
    if words[:1] == ["workspace"]:
        words = words[2:]
    if words[:1] == ["run"]:
        words = words[1:]
    return words if words and words[0] in _NODE_TOOLS.split() else []


def _families_of(call: Call) -> list[str]:
    name, text = f" {call.name} ", " ".join(call.args)
    found = [family for family, programs in FAMILIES.items() if name in f" {programs} "]
    for family, (programs, cues) in ON_CUE.items():
        if name in f" {programs} " and any(cue in text for cue in cues.split()):
            found.append(family)
    # A project's own scripts and tasks are known only by what they are called.
    start = " ".join([name, *call.args[:4]])
    if "db" in start or "database" in start:
        found.append("task_names")
    if "deploy" in name:
        found.append("deploys")
    return found
