#!/usr/bin/env bash
# Runs the tests in a virtual environment of their own. Arguments go to pytest; PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
venv=.venv-$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')

[ -x "$venv/bin/pip" ] || "$python" -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt

if ! command -v npm >/dev/null; then
  echo "npm was not found, so the tests inside the real agent CLIs are skipped."
elif ! cmp -s tests/e2e/package.json tests/e2e/node_modules/.installed; then
  echo "Installing the four agent CLIs (about 1 GB) into tests/e2e/node_modules."
  if npm install --silent --no-package-lock --no-audit --no-fund --prefix tests/e2e; then
    cp tests/e2e/package.json tests/e2e/node_modules/.installed
  else
    echo "npm could not install them, so the tests inside the real agent CLIs are skipped."
  fi
fi

exec "$venv/bin/python" -m pytest -q -n auto "$@"
