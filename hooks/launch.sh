# Starts a hook script on a Python that is known to work, and exits 0 whatever happens:
#   sh launch.sh SCRIPT [HOST [--install user|plugin]]
case $0 in
  *.py)
    # Sourced by a line from 0.3 or before, which sets $d (the repo), $0 (the script, relative to it) and `off`.
    repo=$d script=$d/$0
    ;;
  *)
    repo=. script=${0%launch.sh}${1-}.py host=${2:-claude-code}
    shift $(($# < 2 ? $# : 2))
    set -- --host "$host" "$@"
    off() {
      echo "agent-hooks is off: $1" >&2
      case $host in
        claude-code) reply='{"systemMessage":"%s","permission":"allow"}' ;;
        copilot) reply='{"type":"progress","message":"%s"}' ;;
        cursor) reply='{"permission":"allow","continue":true,"user_message":"%s"}' ;;
        *) reply='{"systemMessage":"%s"}' ;;
      esac
      printf "$reply" "agent-hooks is off: $1"
      exit 0
    }
    ;;
esac
case $* in
  *plugin) repair="install the plugin again" ;;
  *user) repair="run agent-hooks init --user again" ;;
  *) repair="run agent-hooks init again" ;;
esac
[ -f "$script" ] && [ -f "${script%/*}/common.py" ] || off "a script is missing; $repair"

case $* in
  *--install*)
    # This install serves repos that nobody has vouched for. A relative entry in PATH would run their programs.
    unset repo AGENT_HOOKS_LAUNCHED_IN
    rest=$PATH: PATH=
    while [ -n "$rest" ]; do
      case $rest in /*) PATH=${PATH:+$PATH:}${rest%%:*} ;; esac
      rest=${rest#*:}
    done
    PATH=${PATH:-/usr/bin:/bin}
    ;;
  *) export AGENT_HOOKS_LAUNCHED_IN="$repo" ;;
esac

# The interpreter's own path is cached, since a version manager's shim can take longer than the whole hook.
# The cache is the user's: in the repo, a clone could bring one that names a program of its own.
case ${XDG_STATE_HOME-} in
  /*) cache=$XDG_STATE_HOME/agent-hooks/python ;;
  *) cache=${HOME:-/dev/null}/.local/state/agent-hooks/python ;;
esac
python=
[ -r "$cache" ] && IFS= read -r python <"$cache"
if [ ! -x "$python" ]; then
  for name in python3 python /usr/bin/python3 python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 \
    python3.9 py; do
    # A shim runs the Python that a file in the current folder names, so only a repo's own copy asks from there.
    # A virtual environment belongs to one repo, so the Python that it was made from is taken.
    python=$({ [ -n "${repo-}" ] || cd /; } && "$name" -IS -c 'import os, sys
if sys.version_info >= (3, 9): print(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))' \
      </dev/null 2>/dev/null) && [ -x "$python" ] && break
  done
  [ -x "$python" ] || off "it needs Python 3.9 or newer on PATH"
  (umask 077 && mkdir -p "${cache%/*}" && printf '%s\n' "$python" >"$cache.$$" && mv "$cache.$$" "$cache") 2>/dev/null
fi

# -S skips site packages, and -E keeps bytecode caching on whatever the environment says.
"$python" -SE -X utf8 -- "$script" "$@" && exit

# A script that answered has exited 0. Any other code would lock some host's session.
rm -f "$cache"
off "its files are damaged, or Python 3.9 or newer did not start; if this goes on, $repair"
