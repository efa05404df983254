"""Makes up credentials in the formats that their issuers use. None of them opens anything.

It is written from the formats, not from the detector's patterns, and holds some that the detector leaves alone.
"""

from __future__ import annotations

import base64
import json
import random
import string
import textwrap
import uuid
import zlib
from collections.abc import Callable
from typing import NamedTuple

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase


class Dice(random.Random):
    def of(self, alphabet: str, length: int) -> str:
        return "".join(self.choices(alphabet, k=length))

    def mixed(self, length: int) -> str:
        return self.of(BASE62, length)

    def upper(self, length: int) -> str:
        return self.of(BASE62[:36], length)

    def base32(self, length: int) -> str:
        return self.of(string.ascii_uppercase + "234567", length)

    def hex(self, length: int) -> str:
        return self.of("0123456789abcdef", length)

    def number(self, length: int) -> str:
        return str(self.randrange(10 ** (length - 1), 10**length))

    def url_safe(self, length: int) -> str:
        return self.of(BASE62 + "-_", length)

    def base64(self, size: int, start: bytes = b"") -> str:
        return base64.b64encode(start + self.randbytes(size)).decode()

    def uuid(self) -> str:
        return str(uuid.UUID(bytes=self.randbytes(16), version=4))

    def with_checksum(self) -> str:
        """GitHub's and npm's: 30 characters, and their CRC32 in base 62."""
        body = self.mixed(30)
        return body + "".join(BASE62[zlib.crc32(body.encode()) // 62**place % 62] for place in range(5, -1, -1))

    def jwt(self, **claims: object) -> str:
        parts = [_compact({"alg": "HS256", "typ": "JWT"}), _compact(claims), self.randbytes(32)]
        return ".".join(map(_url_safe, parts))

    def pem(self, kind: str, start: bytes, size: int, width: int = 64) -> str:
        body = textwrap.wrap(self.base64(size, start), width)
        return "\n".join([f"-----BEGIN {kind}PRIVATE KEY-----", *body, f"-----END {kind}PRIVATE KEY-----"])


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _url_safe(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _sentry(d: Dice) -> str:
    facts = {"iat": int(d.number(10)), "url": "https://sentry.io", "region_url": "https://us.sentry.io", "org": "acme"}
    return f"sntrys_{d.base64(0, _compact(facts))}_{d.base64(32)[:-1]}"


_RSA = bytes.fromhex("308204a40201000282010100")
_PKCS8 = bytes.fromhex("308204be020100300d06092a864886f70d0101010500048204a8") + _RSA
_ED25519 = bytes.fromhex("302e020100300506032b657004220420")
_OPENSSH = b"openssh-key-v1\0\0\0\0\4none\0\0\0\4none\0\0\0\0\0\0\0\1\0\0\0\x33\0\0\0\x0bssh-ed25519\0\0\0\x20"

# By the name of the variable that usually holds it. In a value, «…» marks the secret, where that is only a part.
FORMATS: dict[str, Callable[[Dice], str]] = {
    "AWS_ACCESS_KEY_ID": lambda d: "AKIA" + d.base32(16),
    "AWS_SECRET_ACCESS_KEY": lambda d: d.base64(30),
    "GOOGLE_API_KEY": lambda d: "AIzaSy" + d.url_safe(33),
    "GOOGLE_CLIENT_SECRET": lambda d: "GOCSPX-" + d.url_safe(28),
    "GOOGLE_ACCESS_TOKEN": lambda d: "ya29.a0" + d.url_safe(210),
    "AZURE_STORAGE_CONNECTION_STRING": lambda d: (
        f"DefaultEndpointsProtocol=https;AccountName=acme;AccountKey=«{d.base64(64)}»;EndpointSuffix=core.windows.net"
    ),
    "AZURE_CLIENT_SECRET": lambda d: f"{d.mixed(3)}8Q~{d.of(BASE62 + '_-.~', 34)}",
    "DIGITALOCEAN_TOKEN": lambda d: "dop_v1_" + d.hex(64),
    "CLOUDFLARE_API_TOKEN": lambda d: d.url_safe(40),
    "HEROKU_API_KEY": lambda d: d.uuid(),
    "NETLIFY_AUTH_TOKEN": lambda d: "nfp_" + d.mixed(36),
    "DATABRICKS_TOKEN": lambda d: "dapi" + d.hex(32),
    "TFE_TOKEN": lambda d: f"{d.mixed(14)}.atlasv1.«{d.mixed(67)}»",
    "VAULT_TOKEN": lambda d: "hvs.CAESI" + d.url_safe(90),
    "DOPPLER_TOKEN": lambda d: "dp.st.prd." + d.mixed(43),
    "TAILSCALE_AUTHKEY": lambda d: f"tskey-auth-k{d.mixed(10)}CNTRL-{d.mixed(33)}",
    "GITHUB_TOKEN": lambda d: "ghp_" + d.with_checksum(),
    "GH_OAUTH_TOKEN": lambda d: "gho_" + d.with_checksum(),
    "GITHUB_PAT": lambda d: f"github_pat_11{d.base32(7)}0{d.mixed(12)}_{d.mixed(59)}",
    "GITLAB_TOKEN": lambda d: "glpat-" + d.url_safe(20),
    "JIRA_API_TOKEN": lambda d: f"ATATT3xFfGF0{d.url_safe(171)}={d.hex(8).upper()}",
    "NPM_TOKEN": lambda d: "npm_" + d.with_checksum(),
    "PYPI_TOKEN": lambda d: "pypi-" + _url_safe(b"\2\1\x08pypi.org\2\x24" + d.uuid().encode() + d.randbytes(80)),
    "GEM_HOST_API_KEY": lambda d: "rubygems_" + d.hex(48),
    "CARGO_REGISTRY_TOKEN": lambda d: "cio" + d.mixed(32),
    "DOCKERHUB_TOKEN": lambda d: "dckr_pat_" + d.url_safe(27),
    "ANTHROPIC_API_KEY": lambda d: f"sk-ant-api03-{d.url_safe(93)}AA",
    "OPENAI_API_KEY": lambda d: f"sk-proj-{d.url_safe(74)}T3BlbkFJ{d.url_safe(74)}",
    "OPENAI_KEY": lambda d: f"sk-{d.mixed(20)}T3BlbkFJ{d.mixed(20)}",
    "OPENROUTER_API_KEY": lambda d: "sk-or-v1-" + d.hex(64),
    "HF_TOKEN": lambda d: "hf_" + d.of(string.ascii_letters, 34),
    "GROQ_API_KEY": lambda d: f"gsk_{d.mixed(20)}WGdyb3FY{d.mixed(24)}",
    "REPLICATE_API_TOKEN": lambda d: "r8_" + d.mixed(37),
    "STRIPE_SECRET_KEY": lambda d: "sk_live_" + "51" + d.mixed(97),
    "STRIPE_RESTRICTED_KEY": lambda d: "rk_live_" + d.mixed(24),
    "STRIPE_WEBHOOK_SECRET": lambda d: "whsec_" + d.mixed(32),
    "SQUARE_APPLICATION_SECRET": lambda d: "sq0csp-" + d.url_safe(43),
    "SHOPIFY_ACCESS_TOKEN": lambda d: "shpat_" + d.hex(32),
    "SLACK_BOT_TOKEN": lambda d: f"xoxb-{d.number(13)}-{d.number(13)}-{d.mixed(24)}",
    "SLACK_USER_TOKEN": lambda d: f"xoxp-{d.number(12)}-{d.number(12)}-{d.number(13)}-{d.hex(32)}",
    "SLACK_WEBHOOK_URL": lambda d: f"https://hooks.slack.com/services/T0{d.upper(9)}/B0{d.upper(9)}/«{d.mixed(24)}»",
    "DISCORD_TOKEN": lambda d: f"{_url_safe(b'1' + d.number(18).encode())}.G{d.url_safe(5)}.{d.url_safe(38)}",
    "DISCORD_WEBHOOK_URL": lambda d: f"https://discord.com/api/webhooks/{d.number(19)}/«{d.url_safe(68)}»",
    "TELEGRAM_BOT_TOKEN": lambda d: f"{d.number(10)}:«AA{d.of('EFGH', 1)}{d.url_safe(32)}»",
    "TWILIO_API_KEY": lambda d: "SK" + d.hex(32),
    "TWILIO_AUTH_TOKEN": lambda d: d.hex(32),
    "SENDGRID_API_KEY": lambda d: f"SG.{_url_safe(d.randbytes(16))}.{_url_safe(d.randbytes(32))}",
    "MAILGUN_API_KEY": lambda d: "key-" + d.hex(32),
    "MAILCHIMP_API_KEY": lambda d: f"{d.hex(32)}-us{d.randint(1, 21)}",
    "RESEND_API_KEY": lambda d: f"re_{d.mixed(8)}_{d.mixed(24)}",
    "SENTRY_AUTH_TOKEN": _sentry,
    "GRAFANA_TOKEN": lambda d: f"glsa_{d.mixed(32)}_{d.hex(8)}",
    "NEW_RELIC_API_KEY": lambda d: "NRAK-" + d.upper(27),
    "DD_API_KEY": lambda d: d.hex(32),
    "LINEAR_API_KEY": lambda d: "lin_api_" + d.mixed(40),
    "NOTION_TOKEN": lambda d: f"ntn_{d.number(11)}{d.mixed(35)}",
    "AIRTABLE_TOKEN": lambda d: f"pat{d.mixed(14)}.{d.hex(64)}",
    "SUPABASE_SERVICE_ROLE_KEY": lambda d: d.jwt(
        iss="supabase", ref=d.of(string.ascii_lowercase, 20), role="service_role", exp=int(d.number(10))
    ),
    "SESSION_JWT": lambda d: d.jwt(sub=d.uuid(), exp=int(d.number(10))),
    "DATABASE_URL": lambda d: f"postgres://app:«{d.mixed(24)}»@db.acme.io:5432/app",
    "MONGODB_URI": lambda d: f"mongodb+srv://app:«{d.mixed(16)}»@cluster0.{d.hex(5)}.mongodb.net/app",
    "REDIS_URL": lambda d: f"rediss://:«p{d.hex(64)}»@cache.acme.io:6380",
    "SQL_CONNECTION": lambda d: f"Server=tcp:acme.database.windows.net,1433;User ID=app;Password=«{d.mixed(20)}»;",
    "RSA_PRIVATE_KEY": lambda d: d.pem("RSA ", _RSA, 1180),
    "SERVICE_ACCOUNT_KEY": lambda d: d.pem("", _PKCS8, 1180),
    "EC_PRIVATE_KEY": lambda d: d.pem("EC ", bytes.fromhex("30770201010420"), 114),
    "ED25519_KEY": lambda d: d.pem("", _ED25519, 32),
    "SSH_PRIVATE_KEY": lambda d: d.pem("OPENSSH ", _OPENSSH, 190, width=70),
    "SOPS_AGE_KEY": lambda d: "AGE-SECRET-KEY-1" + d.of("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58),
}


class Key(NamedTuple):
    name: str
    value: str
    secret: str  # the part of the value that must not be shown


def made_up(name: str, seed: object = 0) -> Key:
    marked = FORMATS[name](Dice(f"{name} {seed}"))
    return Key(name, marked.replace("«", "").replace("»", ""), marked.rpartition("«")[2].partition("»")[0])


def _in_yaml(key: Key) -> str:
    value = "|\n" + textwrap.indent(key.value, "    ") if "\n" in key.value else key.value
    return f"settings:\n  {key.name.lower()}: {value}\n  retries: 3\n"


def _in_prose(key: Key) -> str:
    return f"The deploy fails. The {key.name.lower().replace('_', ' ')} is {key.value} and it worked last week.\n"


def _in_env_file(key: Key) -> str:
    value = f'"{key.value}"' if "\n" in key.value else key.value
    return f"PORT=3000\n{key.name}={value}\n"


# By the name of a file that could hold it. In the last, no name stands beside the key.
CONTEXTS: dict[str, Callable[[Key], str]] = {
    "app.env": _in_env_file,
    "settings.json": lambda key: json.dumps({"port": 3000, key.name.lower(): key.value}, indent=2) + "\n",
    "settings.yaml": _in_yaml,
    "settings.py": lambda key: f"import os\n\n{key.name} = {json.dumps(key.value)}\n",
    "deploy.sh": lambda key: f"#!/bin/sh\nexport {key.name}='{key.value}'\n./deploy\n",
    "notes.md": _in_prose,
    "client.js": lambda key: f"const client = new Client({json.dumps(key.value)});\n",
}
