# Makes the namespaces that it runs in look like a machine after `bpe-hub install`, and runs a scenario there.
# Accounts, files and processes all end with the namespaces. The only network is loopback.
set -euo pipefail
umask 022
ip link set lo up
mount -t tmpfs -o mode=755 none "$STAGE"
cd "$STAGE"

lend() {
    mkdir -p "$2"
    mount --bind -o ro "$1" "$2"
}
# Python and its packages may lie where only root can read, and installing them again would take minutes.
lend "$BASE_PYTHON" opt/python
lend "$PACKAGES" opt/packages
lend "$PROXY" opt/bpe-course/proxy
mkdir -p opt/bpe-course/{share,etc} opt/tools etc home tmp run var/{lib,log,cache,tmp,mail}
cp -r "$DATA" opt/bpe-course/data
cp -r "$PREFIX"/share/{jupyter,jupyterhub} opt/bpe-course/share
cp -r "$PREFIX/etc/jupyter" opt/bpe-course/etc
cp -r "$SOURCE/hub" opt/bpe-course
cp -r "$SOURCE/tests/hub" opt/scenarios
cp "$WHEEL" "$(realpath "$NODE")" opt/tools
cp -a /etc/. etc
install -D -t etc/bpe-course "$SOURCE/hub/jupyterhub_config.py"
chmod 1777 tmp var/tmp
for folder in opt etc home run var tmp; do
    mount --no-canonicalize --rbind $folder /$folder
done

cd /opt
ldconfig -X /opt/python/lib
"/opt/python/bin/$PYTHON" -m venv --without-pip bpe-course
echo /opt/packages >"bpe-course/lib/$PYTHON/site-packages/lent.pth"
bpe-course/bin/python -m pip install --quiet --no-deps --no-index --ignore-installed tools/*.whl
# The lent packages come without their commands, and JupyterHub runs this one.
printf '#!/bin/sh\nexec /opt/bpe-course/bin/python -m alembic "$@"\n' >bpe-course/bin/alembic
chmod +x bpe-course/bin/alembic
exec env -i PATH=/opt/tools:/opt/bpe-course/hub:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 \
    /opt/bpe-course/bin/python -u -m "scenarios.$1" "${@:2}"
