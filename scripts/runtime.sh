#!/bin/sh
# Copies the ONNX Runtime library and its licence into the folder given, if any.
# They are fetched once, from Microsoft's own wheel, into the user's cache folder,
# where deskmate and its tests also look.
set -eu

version=1.32.0

case $(uname -s) in
Darwin) cache=$HOME/Library/Caches library=libonnxruntime.dylib ;;
*) cache=${XDG_CACHE_HOME:-$HOME/.cache} library=libonnxruntime.so ;;
esac
cache=$cache/deskmate/runtime

fetch() {
	mkdir -p "$cache" && work=$(mktemp -d "$cache/fetch.XXXXXX") || return
	trap 'rm -rf "$work"' EXIT
	echo "Fetching ONNX Runtime $version" >&2
	# The library does not use Python, so the wheel need not suit the one installed.
	python3 -m pip download --quiet --disable-pip-version-check --retries 1 --no-deps --only-binary=:all: \
		--python-version 3.12 --dest "$work" "onnxruntime==$version" &&
		python3 -m zipfile -e "$work"/*.whl "$work" &&
		cat "$work/onnxruntime/LICENSE" "$work/onnxruntime/ThirdPartyNotices.txt" >"$cache/LICENSE.onnxruntime" &&
		mv "$work"/onnxruntime/capi/libonnxruntime.*"$version"* "$cache/$library" &&
		echo "$version" >"$cache/version"
}

if [ ! -f "$cache/$library" ] || [ "$(cat "$cache/version" 2>/dev/null)" != "$version" ]; then
	if ! fetch; then
		echo "ONNX Runtime could not be fetched; that needs python3 with pip, and a package index." >&2
		echo "Without it deskmate searches by keyword only. To supply it yourself, see docs/models.md." >&2
		exit 1
	fi
fi

if [ $# -gt 0 ]; then
	mkdir -p "$1"
	for file in "$library" LICENSE.onnxruntime; do
		# Replaced by a rename, because a running deskmate has the old one mapped.
		cmp -s "$cache/$file" "$1/$file" || { cp "$cache/$file" "$1/$file.new" && mv "$1/$file.new" "$1/$file"; }
	done
fi
