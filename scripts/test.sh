#!/usr/bin/env bash
# Runs the tests in a virtual environment of their own. PYTHON picks the interpreter.
# Usage: bash scripts/test.sh [--real-clis] [ARGUMENTS FOR PYTEST]
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
venv=.venv-$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')

if [[ " $* " == *" --real-clis "* ]] && ! cmp -s tests/e2e/package.json tests/e2e/node_modules/.installed; then
  echo "Installing the four agent CLIs and the JavaScript linters (about 1 GB) into tests/e2e/node_modules."
  npm install --loglevel error --no-package-lock --no-audit --no-fund --prefix tests/e2e
  cp tests/e2e/package.json tests/e2e/node_modules/.installed
fi

[ -x "$venv/bin/pip" ] || "$python" -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt

# Where PYTHONDONTWRITEBYTECODE is set, each run of the command under test would compile the engine again.
"$venv/bin/python" -m compileall -q hooks/agent_hooks hooks/common.py scripts

exec "$venv/bin/python" -m pytest -q -n auto --dist worksteal "$@"
