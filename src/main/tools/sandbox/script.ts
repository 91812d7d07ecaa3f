import { quoted } from '../../base/quoted.ts'

/**
 * In the sandbox's own list of processes, succeeds if the command has left any behind: those are adopted by this shell's parent.
 * It starts no program. Where there is no `/proc`, it finds none.
 */
const HAS_CHILDREN = `has_children() {
  read -r self _ _ parent _ 2>/dev/null </proc/self/stat || return 1
  for stat in /proc/[0-9]*/stat; do
    read -r line 2>/dev/null <"$stat" || continue
    case \${line##*) } in [!Z]" $parent "*) [ "\${line%% *}" -gt "$self" ] && return 0 ;; esac
  done
  return 1
}`

/** A job lasts as long as anything that it started, since a server often puts itself in the background. */
export const WAIT_FOR_CHILDREN = 'while has_children; do sleep 0.5; done'

/** Makes the file if the command leaves something running. A helper that is just ending gets a moment to do so. */
export function markChildren(file: string): string {
  return `has_children && sleep 0.1 && has_children && : >${quoted(file)}`
}

export function linkCargoSettings(file: string): string {
  const link = '"$CARGO_HOME/config.toml"'
  return `[ -e ${link} ] || { mkdir -p "$CARGO_HOME" && ln -sf ${quoted(file)} ${link}; }`
}

export const SANDBOX_VARIABLES: Record<string, string> = {
  // The sandbox's refusals are recognised by their English wording.
  LANGUAGE: 'en',
  // The cache and the working folder are separate mounts, between which uv cannot link.
  UV_LINK_MODE: 'copy',
  NODE_USE_ENV_PROXY: '1',
  // `localhost` stays inside the sandbox, while 127.0.0.1 goes to the proxy and so to this computer.
  NO_PROXY: 'localhost',
  no_proxy: 'localhost',
}

interface ScriptParts {
  /** Set inside, because the library sets some of them too. None is a secret. */
  variables: Record<string, string>
  before: string[]
  after: string
}

/** What runs inside the sandbox, and the variables that carry the command to it. */
export function scriptOf(
  argv: string[],
  { variables, before, after }: ScriptParts,
): { script: string; words: Record<string, string> } {
  // Nested quoting would multiply a command's length, so its words travel in variables.
  const words = Object.fromEntries(argv.map((word, index) => [`PRENTICE_ARG${index}`, word]))
  const names = Object.keys(words)
  const exports = Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)}`)
  const lines = [
    HAS_CHILDREN,
    `export ${exports.join(' ')}`,
    ...before,
    `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
    `unset ${names.join(' ')}`,
    '"$@"',
    'code=$?',
    after,
    'exit $code',
  ]
  return { script: lines.join('\n'), words }
}
