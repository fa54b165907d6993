#!/usr/bin/env bash
# Starts the official image of Odoo $VERSION anew, with these flags. The tests link their modules from
# /tmp and look for its processes, so it shares both with this machine, and runs as the same user.
set -euo pipefail

docker rm --force odoo >/dev/null 2>&1
docker run --detach --name odoo --network host --pid host --volume /tmp:/tmp \
  --user "$(id -u)" --env USER=odoo --env HOME=/tmp/odoo --entrypoint odoo \
  "odoo:$VERSION" --config /tmp/odoo/odoo.conf "$@"
