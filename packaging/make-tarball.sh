#!/bin/bash
# The work of `make dist`. Nothing of the checkout's times, owner or umask gets into the tarball.
#
# usage: SOURCE_DATE_EPOCH=SECONDS packaging/make-tarball.sh TOP_FOLDER >FILE.tar.gz
set -euo pipefail
unset TAR_OPTIONS GZIP

# Without a repository that git can read, as in an unpacked tarball, take all of the source folders.
list_files() {
    if [[ -e .git ]] && git rev-parse; then
        git ls-files -z
    else
        find Makefile ./*.md setup.cfg .ci .clang-* .gitignore bench docs golden packaging \
            scenarios scripts src tests -name __pycache__ -prune -o -type f -print0 | sed -z 's,^\./,,'
    fi
}

list_files | LC_ALL=C sort -z |
    tar -c --null --files-from=- --format=ustar --transform="s,^,$1/,S" --hard-dereference \
        --mtime="@${SOURCE_DATE_EPOCH:?}" --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX |
    gzip -9 --no-name
