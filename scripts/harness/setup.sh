# shellcheck shell=bash
# Sourced by each command in scripts/. Moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
export PYTHONPATH="$PWD/scripts"

# Debian's Python modules are installed for this interpreter alone.
PYTHON=/usr/bin/python3

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | head -n 1)" = installed ]
}

# A fresh machine has no package lists, and an old one has stale ones.
update_package_lists() {
    [ -n "${lists_updated:-}" ] || as_root apt-get update -qq
    lists_updated=yes
}

need_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    update_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        -o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}" >/dev/null
}

dependencies() {
    apt-cache depends "$@" | sed -n 's/^ *Depends: //p' | sort -u
}

# Unpacks packages into a folder, without installing them.
unpack_packages() {
    local folder=$1 archive
    shift
    echo "Unpacking into $folder: $*" >&2
    update_package_lists
    rm -rf "$folder.part"
    mkdir -p "$folder.part"
    (cd "$folder.part" && apt-get download -qq -o APT::Sandbox::User=root "$@") || return
    for archive in "$folder.part"/*.deb; do
        dpkg -x "$archive" "$folder.part"
        rm "$archive"
    done
    mv "$folder.part" "$folder"
}

# Prints the newest pg_config under a root that has a server and its headers.
find_pg_config() {
    local header version
    for header in $(printf '%s\n' "$1"/usr/include/postgresql/*/server/postgres.h | sort -rV); do
        version=$(basename "${header%/server/postgres.h}")
        if [ -x "$1/usr/lib/postgresql/$version/bin/postgres" ] && [ "$version" -ge 14 ]; then
            echo "$1/usr/lib/postgresql/$version/bin/pg_config"
            return
        fi
    done
}

# Sets PG_CONFIG, unless the user has. Installing the server's packages would
# create a cluster, or upgrade and restart one, so missing ones are unpacked.
need_postgres() {
    local folder=$PWD/build/postgres version libraries
    need_packages gcc make libc6-dev python3 tzdata
    : "${PG_CONFIG:=$(find_pg_config '')}"
    : "${PG_CONFIG:=$(find_pg_config "$folder")}"
    if [ -z "$PG_CONFIG" ]; then
        update_package_lists
        version=$(dependencies postgresql | sed -n 's/^postgresql-\([0-9]*\)$/\1/p')
        mapfile -t libraries < <(dependencies "postgresql-$version" "postgresql-client-$version" | grep -E '^(lib|zlib)')
        need_packages "${libraries[@]}"
        unpack_packages "$folder" "postgresql-$version" "postgresql-client-$version" "postgresql-server-dev-$version"
        PG_CONFIG=$(find_pg_config "$folder")
    fi
    export PG_CONFIG
}

postgres_version() {
    "$PG_CONFIG" --version | sed 's/^PostgreSQL \([0-9]*\).*/\1/'
}

# Sets HLL_INCUMBENT to the files of postgresql-hll, if this distribution has
# it for the server in use. Installed, it would take our control file's name.
need_incumbent() {
    local version folder
    version=$(postgres_version)
    folder=$PWD/build/postgresql-$version-hll
    case $("$PG_CONFIG" --pkglibdir) in
        */usr/lib/postgresql/*) [ -d "$folder" ] || unpack_packages "$folder" "postgresql-$version-hll" || true ;;
        *) return 0 ;;
    esac
    [ ! -d "$folder" ] || export HLL_INCUMBENT=$folder
}

# Sets HLL_NODE_PATH. node-pg is unpacked, since installing it would demand
# Debian's own Node.js in place of any other.
need_clients() {
    local folder=$PWD/build/node-pg
    command -v node >/dev/null || need_packages nodejs
    command -v javac >/dev/null || need_packages default-jdk-headless
    need_packages libpostgresql-jdbc-java
    [ -d "$folder" ] || unpack_packages "$folder" node-pg node-readable-stream node-split2 node-xtend
    export HLL_NODE_PATH=$folder/usr/share/nodejs
}

# Lets the harness stop its servers before the shell exits.
run_python() {
    exec "$PYTHON" "$@"
}
