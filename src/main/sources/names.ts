/** Kept in an installed skill's folder: where it came from, and what the source held then. */
export const SOURCE_FILE = '.prentice-source.json'

export function isSkillFile(path: string): boolean {
  return path.toLowerCase() === 'skill.md'
}

export function isScript({ path, executable }: { path: string; executable?: boolean }): boolean {
  return executable === true || /\.([cm]?[jt]sx?|py|sh|bash|zsh|ps1|bat|cmd|rb|pl|php|lua|exe|wasm|node)$/i.test(path)
}

const KEY_FILE =
  /^(\.env(\.(?!example$|sample$|template$).*)?|\.netrc|\.npmrc|id_(rsa|ecdsa|ed25519)|.*\.(pem|key|p12|pfx))$/i

export const isKeyFile = (name: string): boolean => KEY_FILE.test(name)

/** A folder that has this file is a plugin. */
export const PLUGIN_MANIFEST = '.claude-plugin/plugin.json'
