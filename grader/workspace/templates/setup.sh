#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The image's own python3 is left as it is.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"

# Student code may run under an unprivileged user id, which must be able to read Python and the libraries.
umask 022
export EIGENGRADE_HOME="$root/environment"
export UV_PYTHON_INSTALL_DIR="$root/environment/interpreters"
# Each submission gets a new container, which would compile the libraries again.
export UV_COMPILE_BYTECODE="${UV_COMPILE_BYTECODE:-1}"

if ! python3 -m pip --version > /dev/null || ! python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")'; then
  apt-get update
  apt-get install --yes python3-pip libseccomp2
fi

cp -R "$root/source/kit/." "$root/engine"
python3 "$root/engine/eigengrade.py" list --course "$root/source/course"
