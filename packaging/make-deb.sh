#!/bin/bash
# The work of `make deb`: turns what it has installed in FOLDER/debian/trajsim into a package,
# which goes beside FOLDER.
#
# usage: SOURCE_DATE_EPOCH=SECONDS packaging/make-deb.sh FOLDER VERSION
set -euo pipefail
umask 022

# The project has no address. Whoever hands the package on can give theirs, as for Debian's tools.
maintainer="${DEBFULLNAME:-trajsim project} <${DEBEMAIL:-trajsim@packages.invalid}>"
packaging=$(realpath "$(dirname "$0")")
version=$2
root=debian/trajsim
manual=$root/usr/share/doc/trajsim
cd "$1"

printf 'Maintainer: %s\n' "$maintainer" | cat - "$packaging/control" >debian/control
cat >debian/changelog <<END
trajsim ($version) unstable; urgency=medium

  * CHANGELOG.md lists the changes.

 -- $maintainer  $(date --utc --rfc-email --date="@${SOURCE_DATE_EPOCH:?}")
END

strip --remove-section=.comment --remove-section=.note $root/usr/bin/trajsim
gzip -9 --no-name $root/usr/share/man/man1/trajsim.1
gzip -9 --no-name <debian/changelog >$manual/changelog.gz
install -m 644 "$packaging/copyright" $manual

mkdir $root/DEBIAN
dpkg-shlibdeps $root/usr/bin/trajsim
dpkg-gencontrol -P$root
(cd $root && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build $root ..
