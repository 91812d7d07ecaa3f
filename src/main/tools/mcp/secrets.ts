import { KEY_PREFIX } from '../../text/keys.ts'
import { looksRandom } from '../../text/labelled-keys.ts'
import { isDistinctive, isSecretName } from '../../text/redact.ts'
import { unusedName } from '../../text/unused-name.ts'
import type { ServerSettings } from './config.ts'

/** `${NAME}`, `${NAME:-default}`, and the `${env:NAME}` and `${input:name}` of editors. */
const PLACEHOLDER = /\$\{(?:env:|input:)?([A-Za-z_][\w-]*)(?::-([^}]*))?\}/g

const JSON_MEMBER = /("([\w-]{1,64})"\s*:\s*")((?:\\.|[^"\\])+)"/g
const KNOWN_TOKEN = new RegExp(String.raw`\b(${KEY_PREFIX}|AKIA|eyJ)[\w.-]{16,}`, 'g')
/** Values that switch something on, or only point at a secret. */
const SWITCH = /^(true|false|yes|no)$/i
const HARMLESS = /^(none|oauth2?|bearer|basic|\d{1,5}|(~|\.{1,2}|[A-Za-z]:)?([/\\][^/\\+=]+){2,}|https?:\/\/.*)$/i
/** Names that say something about a secret, as `AUTH_METHOD` does. */
const DESCRIBES_SECRET =
  /_(METHOD|TYPE|MODE|SCHEME|PROVIDER|STRATEGY|USER|USERNAME|NAME|FILE|PATH|DIR|SOURCE|DOMAIN|SCOPES?)$/i
/** Names of values that look random and are public. */
const IDENTIFIER = /(^|_)(ID|SHA|HASH|COMMIT|REF|VERSION|HOST|BUCKET)$/i
const PASSWORD_NAME = /(PASS|PWD|PASSWD|PASSWORD|PASSPHRASE)$/i

/** Gets a name for a literal secret and its value, and gives what is to stand in its place. */
type Replace = (name: string, value: string) => string

export function mcpSecretName(agentId: string, server: string, name: string): string {
  return `mcp:${agentId}:${server}:${name}`
}

const snakeCase = (name: string): string => name.replaceAll(/-|(?<=[a-z])(?=[A-Z])/g, '_')

export function isSecret(label: string, value: string): boolean {
  const name = snakeCase(label)
  if (!isSecretName(name) || DESCRIBES_SECRET.test(name) || SWITCH.test(value)) return false
  // A password can be anything, `1234` included.
  return PASSWORD_NAME.test(name) || !HARMLESS.test(value)
}

export function replaceSecrets(server: ServerSettings, replace: Replace): ServerSettings {
  const hide: Replace = (name, value) => {
    const placeholders = [...value.matchAll(PLACEHOLDER)]
    const literal = placeholders.length ? placeholders.find(([, , fallback]) => fallback)?.[2] : value
    return literal ? replace(name, literal) : value
  }
  const named: Replace = (name, value) => {
    if (!isSecret(name, value)) return inText(value)
    const [, scheme = '', secret = ''] = /^((?:Bearer|Basic|Token) +)?(.*)$/is.exec(value) ?? []
    return scheme + hide(name, secret)
  }
  const inText = (text: string): string =>
    text
      .replace(
        /(:\/\/[^/\s:@]*:)([^/\s@]+)(?=@)/,
        (_, before: string, value: string) => before + hide('PASSWORD', value),
      )
      .replaceAll(/([?&;\s])([\w-]{1,64})=([^&;#\s]+)/g, (all, before: string, name: string, value: string) =>
        isSecret(name, value) ? `${before}${name}=${hide(name, value)}` : all,
      )
      .replaceAll(JSON_MEMBER, (all, before: string, name: string, value: string) =>
        isSecret(name, value) ? `${before}${named(name, value)}"` : all,
      )
      .replaceAll(/(?<=\bBearer )[\w.~+/=-]+/g, (value) => hide('TOKEN', value))
      .replaceAll(KNOWN_TOKEN, (value) => hide('TOKEN', value))
  const argument = (text: string, index: number, all: string[]): string => {
    const [, label, name, value] = /^(-{0,2}([\w-]+)(?:=|:(?!\/\/) *))(.+)$/s.exec(text) ?? []
    if (label && name && value && isSecret(name, value)) return label + named(name, value)
    const flag = /^--?([\w-]+)$/.exec(all[index - 1] ?? '')?.[1]
    return flag && !flag.startsWith('no-') && !text.startsWith('-') ? named(flag, text) : inText(text)
  }
  // Some services make the address itself the key.
  const address = (url: string): string =>
    inText(url).replaceAll(/(?<=[^/]\/)(?=[^/?#]*\d)[\w=-]{32,}(?=$|[/?#])/g, (value) => hide('URL_KEY', value))
  return mapTexts(server, inText, { named, argument, address })
}

/** Also replaces the variables and headers that only look like keys. That is a guess, so nothing is refused for it. */
export function replaceLikelySecrets(server: ServerSettings, replace: Replace): ServerSettings {
  const named: Replace = (name, value) => {
    const isOneWord = /^[\w+/=.:~-]+$/.test(value) && !HARMLESS.test(value) && !IDENTIFIER.test(snakeCase(name))
    return isOneWord && value.split(/[^A-Za-z\d]/).some(looksRandom) ? replace(name, value) : value
  }
  return mapTexts(replaceSecrets(server, replace), (text) => text, { named })
}

export function holdsSecret(server: ServerSettings): boolean {
  return JSON.stringify(replaceSecrets(server, () => '')) !== JSON.stringify(server)
}

/** Puts a secret's placeholder wherever else it stands, such as a user name that is the same as the password. */
export function replaceRepeats(server: ServerSettings, placeholders: Map<string, string>): ServerSettings {
  const distinctive = [...placeholders].filter(([secret]) => isDistinctive(secret))
  const inText = (text: string): string =>
    distinctive.reduce(
      (replaced, [secret, placeholder]) =>
        replaced.replaceAll(
          /\$\{[^}]*\}|((?:(?!\$\{).)+)/gs,
          (all, plain?: string) => plain?.replaceAll(secret, placeholder) ?? all,
        ),
      text,
    )
  return mapTexts(server, inText)
}

export function placeholdersOf(server: ServerSettings): { name: string; hasDefault: boolean }[] {
  const found = new Map<string, boolean>()
  fillPlaceholders(server, (name, fallback) => {
    found.set(name, fallback !== undefined && found.get(name) !== false)
    return ''
  })
  return [...found].map(([name, hasDefault]) => ({ name, hasDefault }))
}

export function fillPlaceholders(
  server: ServerSettings,
  valueOf: (name: string, fallback: string | undefined) => string,
): ServerSettings {
  const fill = (text: string): string =>
    text.replaceAll(PLACEHOLDER, (_, name: string, fallback?: string) => valueOf(name.replaceAll('-', '_'), fallback))
  return mapTexts(server, fill)
}

interface Mappers {
  named?: Replace
  argument?(text: string, index: number, all: string[]): string
  address?(url: string): string
}

/** Applies `map` to each text of the settings, unless `special` has a mapper for that kind of text. */
function mapTexts(server: ServerSettings, map: (text: string) => string, special: Mappers = {}): ServerSettings {
  const { named = (_, value) => map(value), argument = map, address = map } = special
  const mapped = (record?: Record<string, string>): Record<string, string> | undefined =>
    record && Object.fromEntries(Object.entries(record).map(([name, value]) => [name, named(name, value)]))
  const { command, args, env, cwd, url, headers, oauth } = server
  return {
    ...server,
    command: command && map(command),
    args: args?.map(argument),
    env: mapped(env),
    cwd: cwd && map(cwd),
    url: url && address(url),
    headers: mapped(headers),
    oauth:
      oauth &&
      Object.fromEntries(
        Object.entries(oauth).map(([key, value]) => [
          key,
          typeof value === 'string' ? named(snakeCase(key), value) : value,
        ]),
      ),
  }
}

/**
 * A server from a plugin or a project gets only the keys that the owner gives it: none from the environment, and none
 * of an earlier server, whose keys stay stored under its name. So such a placeholder gets a name that has no key yet.
 */
export function withoutInheritedKeys(settings: ServerSettings, isInherited: (name: string) => boolean): ServerSettings {
  const renamed = JSON.stringify(settings).replace(PLACEHOLDER, (whole, given: string, fallback?: string) => {
    const name = unusedName(given, isInherited, `${given}_`)
    return name === given ? whole : `\${${name}${fallback === undefined ? '' : `:-${fallback}`}}`
  })
  return { ...JSON.parse(renamed), fillFromEnv: false }
}
