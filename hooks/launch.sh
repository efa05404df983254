# Starts a hook script on a Python that is known to work. Sourced by the command line in the host's settings,
# which sets $d (the repo), $0 (the script, relative to it) and `off`, which tells the user and exits 0.
[ -f "$d/$0" ] && [ -f "$d/${0%/*}/common.py" ] || off "a script is missing; run agent-hooks init again"

# The interpreter's own path is cached, since a version manager's shim can take longer than the whole hook.
python=
[ -r "$d/.hook-state/python" ] && IFS= read -r python <"$d/.hook-state/python"
if [ ! -x "$python" ]; then
  for name in python3 python /usr/bin/python3 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 py; do
    python=$("$name" -IS -c 'import os, sys; sys.version_info < (3, 9) or print(os.path.realpath(sys.executable))' \
      </dev/null 2>/dev/null) && [ -x "$python" ] && break
  done
  [ -x "$python" ] || off "it needs Python 3.9 or newer on PATH"
  (umask 077 && mkdir -p "$d/.hook-state" && cd "$d/.hook-state" && echo '*' >.gitignore &&
    printf '%s\n' "$python" >"python.$$" && mv "python.$$" python) 2>/dev/null
fi

# -S skips site packages, and -E keeps bytecode caching on whatever the environment says.
AGENT_HOOKS_LAUNCHED_IN=$d "$python" -SE -X utf8 "$d/$0" "$@" && exit

# A script that answered has exited 0. Any other code would lock some host's session.
rm -f "$d/.hook-state/python"
off "its files are damaged, or Python 3.9 or newer did not start; run agent-hooks doctor"
