# Starts a hook script on a Python that is known to work. Sourced by the command line in the host's settings,
# which sets $d (the repo), $0 (the script, relative to it) and `off`, which tells the user and exits 0.
[ -f "$d/$0" ] && [ -f "$d/${0%/*}/common.py" ] || off "a script is missing; run agent-hooks init again"

# The interpreter's own path is cached, since a version manager's shim can take longer than the whole hook.
# The cache is the user's: in the repo, a clone could bring one that names a program of its own.
case ${XDG_STATE_HOME-} in
  /*) cache=$XDG_STATE_HOME/agent-hooks/python ;;
  *) cache=${HOME:-/dev/null}/.local/state/agent-hooks/python ;;
esac
python=
[ -r "$cache" ] && IFS= read -r python <"$cache"
if [ ! -x "$python" ]; then
  for name in python3 python /usr/bin/python3 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 py; do
    # A virtual environment belongs to one repo, so the Python that it was made from is taken.
    python=$("$name" -IS -c 'import os, sys
if sys.version_info >= (3, 9): print(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))' \
      </dev/null 2>/dev/null) && [ -x "$python" ] && break
  done
  [ -x "$python" ] || off "it needs Python 3.9 or newer on PATH"
  (umask 077 && mkdir -p "${cache%/*}" && printf '%s\n' "$python" >"$cache.$$" && mv "$cache.$$" "$cache") 2>/dev/null
fi

# -S skips site packages, and -E keeps bytecode caching on whatever the environment says.
AGENT_HOOKS_LAUNCHED_IN=$d "$python" -SE -X utf8 "$d/$0" "$@" && exit

# A script that answered has exited 0. Any other code would lock some host's session.
rm -f "$cache"
off "its files are damaged, or Python 3.9 or newer did not start; run agent-hooks doctor"
