#!/bin/bash
# The work of `make install` and `make uninstall`, which pass their folders in the environment.
#
# usage: packaging/install.sh install | uninstall
set -euo pipefail
shopt -s nullglob
umask 022
: "${BUILD:?}" "${DESTDIR=}" "${bindir:?}" "${datadir:?}" "${mandir:?}" "${docdir:?}"

data=$datadir/trajsim
man_page=$mandir/man1/trajsim.1
completion=$datadir/bash-completion/completions/trajsim

pages=(*.md docs/*.md)
pictures=(docs/images/*)
# What the manual runs, and then whatever else it links to outside docs/.
data_files=(scenarios/* golden/* tests/cases/world/*.json
    scripts/sweep-*.sh scripts/measure-*.py scripts/reference-values.py scripts/*_reference.py)
mapfile -t -O ${#data_files[@]} data_files < <(
    grep -ohP '\]\((\.\./)?\K(bench|scripts|src|tests)/[^)#]+' "${pages[@]}")
# The manual's folder gets a link to each of these, so that it is laid out as the source is.
mapfile -t data_folders < <(printf '%s\n' "${data_files[@]%%/*}" | sort -u)

# Copies files into a folder, at the paths that they have here.
copy_into() {
    local folder=$DESTDIR$1
    shift
    mkdir -p "$folder"
    tar -c --hard-dereference --mode=u=rwX,go=rX "$@" | tar -x --no-same-owner --touch -C "$folder"
}

# A path as the man page's markup needs it, and then as a replacement for sed.
escape() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/[\\&|]/\\&/g' <<<"$1"
}

install_manual() {
    copy_into "$docdir" "${pages[@]}" "${pictures[@]}"
    # The program is now on the PATH.
    # shellcheck disable=SC2016 # The backquote is Markdown's.
    sed -E 's,(^|\| |`)build/trajsim ,\1trajsim ,g' README.md >"$DESTDIR$docdir/README.md"
    [[ $DESTDIR$docdir -ef $DESTDIR$data ]] && return
    for folder in "${data_folders[@]}"; do
        ln -sfrT "$DESTDIR$data/$folder" "$DESTDIR$docdir/$folder"
    done
}

install_all() {
    install -D -t "$DESTDIR$bindir" "$BUILD/trajsim"
    install -D -m 644 scripts/completion.bash "$DESTDIR$completion"
    install -D -m 644 -t "$DESTDIR$data" "$BUILD/scenario.schema.json"
    sed -e "s|/usr/local/share/trajsim|$(escape "$data")|" \
        -e "s|/usr/local/share/doc/trajsim|$(escape "$docdir")|" "$BUILD/trajsim.1" |
        install -D -m 644 /dev/stdin "$DESTDIR$man_page"
    copy_into "$data" "${data_files[@]}"
    install_manual
}

# docdir may be any folder, with other files in it, so only ours go.
uninstall_all() {
    rm -f "$DESTDIR$bindir/trajsim" "$DESTDIR$man_page" "$DESTDIR$completion"
    rm -rf "$DESTDIR$data"
    [[ -d $DESTDIR$docdir ]] || return 0
    cd "$DESTDIR$docdir"
    rm -f "${pages[@]}" "${pictures[@]}"
    for folder in "${data_folders[@]}"; do
        [[ ! -L $folder ]] || rm "$folder"
    done
    for folder in docs/images docs "$PWD"; do
        [[ ! -d $folder ]] || rmdir --ignore-fail-on-non-empty "$folder"
    done
}

case ${1-} in
install) install_all ;;
uninstall) uninstall_all ;;
*)
    echo "usage: packaging/install.sh install | uninstall" >&2
    exit 2
    ;;
esac
