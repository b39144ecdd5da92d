#!/usr/bin/env bash
# Jobs must run the very code that planned them, so the environment gets a link to it, not a copy.
set -euo pipefail
ln -s "$GRAFTMT_PACKAGE" "$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/graftmt"
