"""The forms that credentials have. Patterns stay text here: each is compiled only once its clue has been seen.

In a pattern, `@` stands for a letter or digit (the sign itself is `\\x40`), and `#` for a lower-case hexadecimal
digit. The group `secret` is the credential, and it and the group `noise` must look random. Without them, that goes
for all of the match.
"""

from __future__ import annotations

from .sightings import PRIVATE_KEY, Form

JWT = Form("service-role key", r"[\w-]{10,500}\.(?P<claims>eyJ[\w-]{10,4000})\.(?P<noise>[\w-]{40,700})")

# Label, prefixes, and what follows the prefix.
_PREFIXED = (
    # Clouds and hosting
    ("AWS access key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}"),
    (
        "AWS secret key",
        "AKIA ASIA",
        r"(?P<noise>[A-Z0-9]{16})(?s:.{1,80}?)(?<![\w+/])(?!#{40})(?P<secret>[A-Za-z0-9+/]{40})(?![+/=])",
    ),
    ("Amazon Bedrock key", "ABSK", r"[A-Za-z0-9+/]{100,270}={0,2}"),
    ("Google API key", "AIza", r"[\w-]{35}"),
    ("Google OAuth secret", "GOCSPX-", r"[\w-]{28}"),
    ("Google access token", "ya29.", r"(?:[a-z]\.)?[\w-]{50,2000}"),
    ("Alibaba Cloud key", "LTAI", r"@{16,20}"),
    ("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", r"#{64}"),
    ("Heroku key", "HRKU-", r"[\w-]{36,60}"),
    ("Netlify token", "nfp_ nfc_ nfo_ nfu_", r"@{36}"),
    ("Vercel token", "vcp_ vci_ vca_ vck_", r"@{50,60}"),
    ("Vercel Blob token", "vercel_blob_rw_", r"@{16}_@{30}"),
    ("Fly.io token", "fm2_ fo1_", r"[\w+/-]{43,2000}={0,2}"),
    ("Render key", "rnd_", r"@{28}"),
    ("Pulumi token", "pul-", r"#{40}"),
    ("Tailscale key", "tskey-", r"[a-z]{3,8}-@{8,20}-@{20,70}"),
    ("Databricks token", "dapi", r"#{32}(?:-\d)?"),
    # Databases and secret stores
    ("Supabase token", "sbp_", r"(?:v0_|oauth_)?#{40}"),
    ("Supabase secret key", "sb_secret_", r"[\w-]{30,40}"),
    ("PlanetScale credential", "pscale_tkn_ pscale_pw_ pscale_oauth_", r"[\w-]{32,64}"),
    ("Neon key", "napi_", r"[a-z0-9]{64}"),
    ("Pinecone key", "pcsk_", r"@{5,7}_@{50,70}"),
    ("Vault token", "hvs. hvb. hvr.", r"[\w-]{24,500}"),
    ("Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", r"(?:[\w-]{2,35}\.)?@{40,44}"),
    ("1Password token", "ops_eyJ", r"[\w+/-]{200,2000}={0,2}"),
    ("age key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{58}"),
    # Forges, CI and package registries
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"@{36,251}"),
    ("GitHub token", "github_pat_", r"\w{70,240}"),
    (
        "GitLab token",
        "glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat- glagent-",
        r"[\w-]{20,300}(?:\.\w{2}\.\w{9})?",
    ),
    ("Atlassian token", "ATATT3 ATCTT3", r"[\w=-]{150,250}"),
    ("Bitbucket password", "ATBB", r"@{32}"),
    ("CircleCI token", "CCIPAT_ CCIPRJ_", r"@{20,24}_#{40}"),
    ("Buildkite token", "bkua_", r"#{40}"),
    ("SonarQube token", "squ_ sqp_ sqa_", r"#{40}"),
    ("npm token", "npm_", r"@{36}"),
    ("PyPI token", "pypi-", r"AgE[\w-]{60,1000}"),
    ("RubyGems key", "rubygems_", r"#{48}"),
    ("crates.io token", "cio", r"@{32}"),
    ("NuGet key", "oy2", r"[a-z0-9]{43}"),
    ("Docker Hub token", "dckr_pat_ dckr_oat_", r"[\w-]{27,40}"),
    ("Artifactory key", "AKCp cmVmdGtu", r"@{56,70}"),
    # AI providers
    ("Anthropic key", "sk-ant-", r"[a-z]{3,5}\d\d-[\w-]{40,200}"),
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin- sk-None-", r"[\w-]{40,250}"),
    ("OpenAI key", "sk-", r"@{48}"),
    ("OpenRouter key", "sk-or-v1-", r"#{64}"),
    ("API key", "sk-", r"@{32,47}|@{49,100}"),
    ("Hugging Face token", "hf_ api_org_", r"@{34}"),
    ("Groq key", "gsk_", r"@{52}"),
    ("xAI key", "xai-", r"@{80}"),
    ("Perplexity key", "pplx-", r"@{48}"),
    ("Replicate token", "r8_", r"@{37}"),
    ("NVIDIA key", "nvapi-", r"[\w-]{64}"),
    ("LangSmith key", "lsv2_pt_ lsv2_sk_", r"#{32}_#{10}"),
    ("Tavily key", "tvly-", r"(?:dev-|prod-)?@{32}"),
    # Payment
    ("Stripe key", "sk_live_ rk_live_", r"@{24,250}"),
    ("Stripe test key", "sk_test_ rk_test_", r"@{40,250}"),  # the short ones are those of Stripe's own manual
    ("webhook secret", "whsec_", r"[A-Za-z0-9+/]{32,64}={0,2}"),
    ("Square token", "sq0atp- sq0csp-", r"[\w-]{22,43}"),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_", r"[a-fA-F0-9]{32}"),
    # Chat and mail
    ("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc-", r"(?:\d{1,14}-){1,4}(?P<noise>@{24,64})"),
    ("Slack token", "xapp- xoxe-", r"\d-(?:[A-Z0-9]{9,13}-\d{10,14}-)?(?P<noise>@{64,200})"),
    ("Discord bot token", "MT Mj Mz ND NT Nj Nz OD OT", r"@{22,25}\.[\w-]{6}\.(?P<noise>[\w-]{27,40})"),
    ("Telegram bot token", "AA", r"(?<=\d{8}:AA)[\w-]{32,33}"),
    ("Twilio key", "SK", r"#{32}"),
    ("SendGrid key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    ("Mailgun key", "key-", r"#{32}"),
    ("Brevo key", "xkeysib- xsmtpsib-", r"#{64}-@{16}"),
    ("Resend key", "re_", r"@{8}_@{24}"),
    # Monitoring and tools
    ("Sentry token", "sntryu_ sntrya_", r"#{64}"),
    ("Sentry token", "sntrys_", r"eyJ[A-Za-z0-9+/=]{50,400}_(?P<noise>[A-Za-z0-9+/]{43})"),
    ("Grafana token", "glsa_", r"@{32}_#{8}"),
    ("Grafana token", "glc_", r"eyJ[A-Za-z0-9+/]{50,400}={0,2}"),
    ("New Relic key", "NRAK-", r"[A-Z0-9]{27}"),
    ("Dynatrace token", "dt0c01.", r"[A-Z0-9]{24}\.[A-Z0-9]{64}"),
    ("PostHog key", "phx_", r"@{40,50}"),
    ("Linear key", "lin_api_", r"@{40}"),
    ("Notion token", "ntn_ secret_", r"@{43}(?:@{3})?"),
    ("Figma token", "figd_", r"[\w-]{40}"),
    ("Postman key", "PMAK-", r"#{24}-#{34}"),
    ("Airtable token", "pat", r"@{14}\.#{64}"),
    ("HubSpot token", "pat-na1- pat-eu1-", r"#{8}(?:-#{4}){3}-#{12}"),
    ("Mapbox secret token", "sk.eyJ", r"[\w-]{40,300}\.(?P<noise>[\w-]{22})"),
    # "-----BEGIN", the kind of key and "PRIVATE", in base64: how Kubernetes keeps them.
    (
        "private key",
        "LS0tLS1CRUdJTiB",
        r"(?:SU0EgUFJJVkFUR|FQyBQUklWQVRF|QUklWQVRF|PUEVOU1NIIFBSSVZBVEU)[A-Za-z0-9+/]{60}"
        r"(?P<noise>[A-Za-z0-9+/]{40})[A-Za-z0-9+/]{0,9000}={0,2}",
    ),
)

# Label, words of which the name holds one, and the value. The name ends in "key", "token" or "secret".
AFTER_A_NAME = (
    ("AWS secret key", "secretaccess awssecret s3secret", r"[A-Za-z0-9+/]{40}(?![+/=])"),
    ("AWS session token", "sessiontoken securitytoken", r"(?:IQoJ|F[wQ]oG)[A-Za-z0-9+/]{100,4000}={0,2}"),
    ("Azure key", "accountkey sharedaccesskey azure", r"[A-Za-z0-9+/]{86}==|[A-Za-z0-9+/]{43}="),
    ("Azure key", "azure", r"#{32}|@{84}|@{52}"),
    ("Cloudflare token", "cloudflare cfapi", r"[\w-]{40}|#{37}"),
    ("Datadog key", "datadog ddapi ddapp", r"#{32}|#{40}"),
    ("Heroku key", "heroku", r"#{8}(?:-#{4}){3}-#{12}"),
    ("npm token", "authtoken npmtoken", r"#{8}(?:-#{4}){3}-#{12}"),
    ("Twilio token", "twilio", r"#{32}"),
    ("Mailgun key", "mailgun", r"#{32}-#{8}-#{8}"),
    ("Postmark token", "postmark", r"#{8}(?:-#{4}){3}-#{12}"),
    ("Vercel token", "vercel", r"@{24}"),
    ("Mistral key", "mistral", r"@{32}"),
    ("Cohere key", "cohereapi coherekey", r"@{40}"),
    ("Together key", "togetherapi togetherai", r"#{64}"),
    ("Weights & Biases key", "wandb", r"#{40}"),
    ("GitHub secret", "githubtoken ghtoken githubclientsecret", r"#{40}"),
)

# Label, a marker in lower case, and the pattern from the marker on.
AFTER_A_MARKER = (
    ("Slack webhook", "hooks.slack.com/", r"hooks\.slack\.com/[a-z]+/(?:[A-Z0-9]{9,20}/){2,3}(?P<secret>@{24,32})"),
    ("Discord webhook", "/api/webhooks/", r"/api/webhooks/\d{17,20}/(?P<secret>[\w-]{60,80})"),
    ("Teams webhook", "/incomingwebhook/", r"/IncomingWebhook/(?P<secret>#{32})"),
    ("Terraform token", ".atlasv1.", r"\.atlasv1\.(?P<secret>[\w-]{60,70})"),
)


def _by_first_two_characters() -> dict[str, list[tuple[str, Form]]]:
    groups = {"ey": [("eyJ", JWT)], "Pu": [("PuTTY-User-Key-File-", PRIVATE_KEY)]}
    for label, prefixes, pattern in _PREFIXED:
        form = Form(label, pattern)
        for prefix in prefixes.split():
            groups.setdefault(prefix[:2], []).append((prefix, form))
    return groups


BY_PREFIX = _by_first_two_characters()
