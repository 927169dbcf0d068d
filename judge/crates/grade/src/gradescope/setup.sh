#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}

export DEBIAN_FRONTEND=noninteractive
apt-get update
xargs apt-get install --yes --no-install-recommends <"$root/source/packages.txt"

# Makes the tests and tries the compilers, so that a fault shows now and not to a student.
chmod +x "$root/source/judge"
"$root/source/judge" gradescope prepare "$root" --languages "$root/source/languages.toml"
