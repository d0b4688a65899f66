#!/usr/bin/env bash
# Usage: apidiff.sh APIDIFF [SCHEMA...]
#
# Fails where the working tree's exported API is incompatible with the release's: that of the
# module, and that of the package which each of the two generates from each SCHEMA.
# APIDIFF is a build of golang.org/x/exp/cmd/apidiff. The clone must have the release's commit.
set -euo pipefail

release=6a54587
apidiff=$(realpath "$1")
shift
top=$(cd "$(dirname "$0")/../../.." && pwd)
module=$(go list -C "$top" -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# describe SIDE TREE SCHEMA... writes the APIs that TREE gives to SIDE.module and SIDE.generated.
describe() {
	local side=$work/$1 tree=$2 schema name
	shift 2
	(cd "$tree" && "$apidiff" -m -w "$side.module" "$module")
	[ $# -gt 0 ] || return 0

	go build -C "$tree" -buildvcs=false -o "$side.protogen" ./cmd/protogen
	mkdir "$side"
	cp "$tree/go.mod" "$tree/go.sum" "$side"
	go mod edit -C "$side" -module example.com/generated -require "$module@v0.0.0" -replace "$module=$tree"
	for schema; do
		name=$(basename "$schema")
		quietly "$side.protogen" generate -schema "$schema" -out "$side/${name%%.*}"
	done
	(cd "$side" && "$apidiff" -m -w "$side.generated" example.com/generated)
}

# quietly shows a command's standard error only where it fails.
quietly() {
	"$@" 2>"$work/stderr" || { cat "$work/stderr" >&2; return 1; }
}

# compare API prints its incompatible changes. The examples are programs to read, and no API.
compare() {
	quietly "$apidiff" -m -incompatible "$work/old.$1" "$work/new.$1" |
		sed -E "\#^- (\./|package $module/)examples/#d"
}

mkdir "$work/release"
git -C "$top" archive "$release" | tar -x -C "$work/release"
describe old "$work/release" "$@"
describe new "$top" "$@"

compare module >"$work/changes"
if [ $# -gt 0 ]; then
	compare generated >>"$work/changes"
fi
if [ -s "$work/changes" ]; then
	echo "These changes break programs that were written for release $release:"
	cat "$work/changes"
	exit 1
fi
echo "The API of the module, and of $# generated packages, is compatible with release $release."
