#!/usr/bin/env bash
# Stands in for bubblewrap, through the sandbox library's `bwrapPath`.
# The library hides a folder by mounting an empty, writable one over it, where a moved file would vanish when the
# command ends. This makes each of those read-only, after adding the mounts in $PRENTICE_MOUNTS (quoted words).
# One that was given a --size is meant to be written.
set -e

options=()
while (($#)) && [[ $1 != -- ]]; do
  if [[ $1 == --args ]]; then
    while IFS= read -r -d '' -u "$2" word; do options+=("$word"); done
    shift 2
  else
    options+=("$1")
    shift
  fi
done
# With no command, the library is only asking for the version or the help text.
(($#)) || exec bwrap "${options[@]}"

eval "options+=($PRENTICE_MOUNTS)"
# The bridge to the chat's servers starts first, where Unix sockets are still allowed.
if [[ $PRENTICE_BRIDGE ]]; then set -- -- bash "$PRENTICE_BRIDGE" "${@:2}"; fi
unset PRENTICE_MOUNTS PRENTICE_BRIDGE

empty=()
for ((i = 0; i < ${#options[@]}; i++)); do
  case ${options[i]} in
    --tmpfs | --dev) place=${options[i + 1]} ;;
    --bind | --ro-bind) place=${options[i + 2]} ;;
    *) continue ;;
  esac
  # A mount covers the earlier ones at and below its place.
  for n in "${!empty[@]}"; do
    if [[ ${empty[n]}/ == "${place%/}"/* ]]; then unset 'empty[n]'; fi
  done
  if [[ ${options[i]} != *bind && ${options[*]:i-2:1} != --size ]]; then empty+=("$place"); fi
done
for folder in "${empty[@]}"; do options+=(--remount-ro "$folder"); done

exec bwrap "${options[@]}" "$@"
