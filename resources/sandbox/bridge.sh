#!/usr/bin/env bash
# Runs inside the sandbox, beside the command in its arguments, and carries out the orders of sandbox/bridge.ts.
# Each command has a network of its own. Only the Unix sockets in this file's folder lead to a chat's servers.

serve() {
  local -A relays
  local listen=TCP4-LISTEN options=fork,reuseaddr,backlog=1024
  if [[ -e /proc/net/if_inet6 ]]; then listen=TCP6-LISTEN options+=,ipv6only=0; fi
  while read -r order port address; do
    case $order in
      list) grep -h ' 0A ' /proc/net/tcp /proc/net/tcp6 ;;
      dial) socat -t 30 "UNIX-CONNECT:dial-$port" "TCP:$address:$port" >/dev/null & ;;
      relay) socat -t 30 "$listen:$port,$options" "UNIX-CONNECT:relay-$port" >/dev/null & relays[$port]=$! ;;
      drop) kill "${relays[$port]}" && wait "${relays[$port]}" ;;
    esac
    echo .
  done
}

(cd "${0%/*}" && export -f serve && exec socat UNIX-CONNECT:orders 'EXEC:bash -c serve,nofork') &>/dev/null &
# The gate closes once the relays listen.
(cd "${0%/*}" && exec socat -u UNIX-CONNECT:gate /dev/null) &>/dev/null </dev/null
exec "$@"
