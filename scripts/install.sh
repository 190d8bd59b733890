#!/bin/sh
# Downloads this machine's tollgate, checks it against SHA256SUMS and runs its `install` with the arguments given.
# On a terminal, with no arguments, it runs `setup`.
# TOLLGATE_DOWNLOAD_URL is the directory that holds a release's files. The copy in a release knows its own.
set -eu
address=${TOLLGATE_DOWNLOAD_URL:-}

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

platform() {
  case $(uname -m) in
    x86_64 | amd64) arch=x64 ;;
    aarch64 | arm64) arch=arm64 ;;
    *) fail "there is no tollgate for $(uname -m), only for x64 and arm64" ;;
  esac
  case $(uname -s) in
    # Under Rosetta, uname reports Intel.
    Darwin) if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then echo darwin-arm64; else echo "darwin-$arch"; fi ;;
    Linux) if ldd --version 2>&1 | grep -q musl; then echo "linux-$arch-musl"; else echo "linux-$arch"; fi ;;
    *) fail "this script serves Linux and macOS; on Windows, download tollgate-windows-x64.exe and run it with \`install\`" ;;
  esac
}

download() {
  if command -v curl >/dev/null; then curl -fsSL -o "$1" "${address%/}/$1"; else wget -q -O "$1" "${address%/}/$1"; fi ||
    fail "${address%/}/$1 could not be downloaded with curl or wget"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi
}

# A function, so that a download of this script that breaks off runs nothing.
main() {
  [ -n "$address" ] || fail "set TOLLGATE_DOWNLOAD_URL to the address of a release's files"
  file=tollgate-$(platform)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM
  (
    cd "$work"
    download SHA256SUMS
    download "$file"
    grep -qxF "$(checksum "$file" || echo none)" SHA256SUMS ||
      fail "$file does not match its checksum in SHA256SUMS, so nothing was installed: try again"
  )
  chmod +x "$work/$file"
  # Behind `curl | sh` the input is this script, so setup reads the terminal that the output goes to.
  if [ $# = 0 ] && [ -t 1 ]; then "$work/$file" setup 0<&1; else "$work/$file" install "$@"; fi
}

main "$@"
