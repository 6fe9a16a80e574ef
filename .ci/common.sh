# shellcheck shell=bash
# The settings and functions that the steps share. Every step sources this file first.

set -euo pipefail

# Steps run in the repository's root, wherever they were started.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export PIP_DISABLE_PIP_VERSION_CHECK=1

# Builds the release binary unless it is up to date, and sets `isnork` to its absolute path.
build_isnork() {
  cargo build --release --locked
  # shellcheck disable=SC2034 # The steps read this variable.
  isnork=$PWD/target/release/isnork
}

# Creates a temporary folder that is deleted when the step ends, and sets `scratch` to its path.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Usage: as_root COMMAND...
# Runs a command, through sudo unless the user is root.
as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  else
    sudo "$@"
  fi
}

# Usage: apt_install PACKAGE...
apt_install() {
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Usage: require_program PROGRAM PACKAGE
# Installs a Debian package unless its program is already on the PATH.
require_program() {
  if ! command -v "$1" >/dev/null; then
    apt_install "$2"
  fi
}

# Usage: use_venv NAME REQUIREMENT...
# Installs Python packages in the virtual environment target/NAME-venv, and puts that environment
# first on the PATH. The environment is kept, so that the next run is faster.
use_venv() {
  local venv=$PWD/target/$1-venv
  shift
  if [ ! -x "$venv/bin/pip" ]; then
    python3 -m venv "$venv"
  fi
  export PATH=$venv/bin:$PATH
  pip install --quiet --no-compile "$@"
}

# Usage: code_blocks LANGUAGE PAGE
# Prints the contents of every fenced code block of one language in a Markdown page.
code_blocks() {
  awk -v opening_fence="\`\`\`$1" '
    $0 == "```" { inside = 0 }
    inside { print }
    $0 == opening_fence { inside = 1 }
  ' "$2"
}
