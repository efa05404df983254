#!/usr/bin/env bash
# Lays out a fresh copy of demo/, as its own git repo with the hooks installed for every host.
# Usage: bash scripts/reset-demo.sh [FOLDER]
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
target=${1:-${TMPDIR:-/tmp}/agent-hooks-demo}
marker=.git/agent-hooks-demo

if [ -e "$target/$marker" ]; then
  rm -rf -- "$target"
elif [ -e "$target" ] && [ -n "$(ls -A -- "$target")" ]; then
  echo "$target holds something other than an earlier demo. Name an empty or new folder." >&2
  exit 1
fi

mkdir -p -- "$target"
cp -R "$source/demo/." "$target"
cd -- "$target"
rm agent_loop.py  # it runs from the checkout
git init -q
touch "$marker"
python3 "$source/scripts/agent-hooks" init . \
  --host claude-code --host codex --host cursor --host devin --host gemini --host copilot >/dev/null
git add -A
git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit -q -m "Add the checkout app"
echo "The demo is ready in $PWD. Open it in your agent."
