import { existsSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { packageRoot } from '../../base/entries.ts'
import { expandHome, isAtOrUnder, isInside, ownFolder, realPathOf, shownPath } from '../../base/paths.ts'
import type { ToolContext } from '../../base/tool.ts'
import { type Repository, repositoryOf } from '../../git/repository-layout.ts'
import type { ToolsDeps } from '../deps.ts'
import { gitAutorunPaths } from './git-config.ts'

/** Under `~`. */
const CREDENTIALS = [
  ['.ssh', '.gnupg', '.netrc', '_netrc', '.git-credentials', '.config/git/credentials', '.password-store'],
  ['.aws', '.azure', '.oci', '.aliyun', '.kube', '.docker/config.json', '.config/gcloud', '.config/doctl'],
  ['.config/gh', '.config/glab-cli', '.config/rclone', '.config/op', '.terraform.d', '.vault-token', '.s3cfg'],
  ['.npmrc', '.boto', '.pgpass', '.pypirc', '.cargo/credentials.toml', '.gem/credentials', '.cache/huggingface/token'],
  ['.claude/.credentials.json', '.codex/auth.json', '.bash_history', '.zsh_history', '.local/share/keyrings'],
  ['.mozilla', '.config/google-chrome', '.config/chromium', 'Library/Keychains', 'Library/Cookies'],
  ['.thunderbird', '.config/BraveSoftware', '.config/microsoft-edge', '.m2/settings.xml', '.gradle/gradle.properties'],
  ['Library/Application Support/Google/Chrome', 'Library/Application Support/Firefox', 'AppData/Roaming/gcloud'],
].flat()

/** Under `~`. People export their keys in these. */
export const SHELL_PROFILES: readonly string[] = [
  ['.bashrc', '.bash_profile', '.bash_login', '.profile', '.zshrc', '.zshenv', '.zprofile', '.zlogin', '.config/fish'],
].flat()

/** Under `~`: what a shell or the system runs unasked. */
export const STARTUP_FILES: readonly string[] = [
  SHELL_PROFILES,
  ['.gitconfig', '.config/git', '.config/autostart', '.config/systemd', 'Library/LaunchAgents'],
].flat()

/** In a project: what git, an editor or another agent runs unasked, outside any sandbox. */
export const AUTORUN_FILES: readonly string[] = [
  '.git/hooks',
  '.git/config',
  '.vscode/tasks.json',
  '.mcp.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
]

/** The real paths that decide what a chat may touch. */
export interface Places {
  cwd: string
  scratch: string
  home: string
  userHome: string
  credentials: string[]
  activeSkills: string[]
  /** The one that the working folder lies in. */
  repository?: Repository
}

export function placesOf(deps: ToolsDeps, context: ToolContext): Places {
  const userHome = realPathOf(deps.userHome)
  const places: Places = {
    cwd: realPathOf(context.cwd),
    scratch: ownFolder(context.scratchDir),
    home: realPathOf(deps.home.root),
    userHome,
    credentials: credentialPaths(userHome),
    activeSkills: [],
  }
  const { cwd, home, credentials } = places
  return {
    ...places,
    activeSkills: realSkillFolders(
      context.activeSkills.flatMap(({ folder }) => folder ?? []),
      places,
    ),
    repository: isWithin(cwd, home) || isCredential(cwd, credentials) ? undefined : repositoryOf(cwd, userHome),
  }
}

/** A command can replace a skill in the working folder with a link, which must not open what it points at. */
export function realSkillFolders(folders: string[], places: Places): string[] {
  return folders.flatMap((written) => {
    const folder = locate(written, places)
    const leadsOut = isInside(written, places.cwd) && !isInside(folder, places.cwd)
    const isSkill = (): boolean => ['SKILL.md', 'skill.md'].some((name) => existsSync(join(folder, name)))
    return canBeSkill(folder, places) && (!leadsOut || isSkill()) ? folder : []
  })
}

function canBeSkill(folder: string, places: Places): boolean {
  const { home, credentials } = places
  if (isInPrenticeHome(folder, places)) return /^agents\/[^/]+\/skills\/./.test(shownPath(folder, home))
  if (isWithin(folder, join(packageRoot, 'resources'))) return true
  const guarded = [home, '/proc', ...credentials]
  return (
    !guarded.some((place) => isWithin(place, folder) || isWithin(folder, place)) || isInside(folder, places.scratch)
  )
}

/** The real path of one that a model or a rule gives. */
export function locate(path: string, { cwd, userHome }: Pick<Places, 'cwd' | 'userHome'>): string {
  return realPathOf(resolve(cwd, expandHome(path, userHome)))
}

export function credentialPaths(userHome: string): string[] {
  // This runs for every file that is read, and `join` would take most of its time.
  const prefix = join(userHome, sep)
  return CREDENTIALS.map((name) => {
    const path = prefix + name.replaceAll('/', sep)
    return existsSync(path) ? realPathOf(path) : path
  })
}

// Case is ignored wherever a match protects something: on most disks `.GIT` is `.git`.
function isWithin(path: string, folder: string): boolean {
  return isAtOrUnder(path.toLowerCase(), folder.toLowerCase())
}

export function isCredential(path: string, credentials: Places['credentials']): boolean {
  return credentials.some((folder) => isWithin(path, folder))
}

export function isInPrenticeHome(path: string, { home, scratch }: Pick<Places, 'home' | 'scratch'>): boolean {
  return isWithin(path, home) && !isInside(path, scratch)
}

export function runsUnasked(path: string, userHome: string): boolean {
  const segments = `${path.toLowerCase().replaceAll(sep, '/')}/`
  const repository = repositoryOf(dirname(path), userHome)
  const ofGit = repository ? Object.values(gitAutorunPaths(repository, userHome)).flat() : []
  return (
    ['.git', ...AUTORUN_FILES].some((name) => segments.includes(`/${name}/`)) ||
    ofGit.some((place) => place !== repository?.root && isWithin(path, place)) ||
    STARTUP_FILES.some((name) => isWithin(path, realPathOf(join(userHome, name))))
  )
}

/** Whether the path is part of a skill, or would become one. */
export function isInSkill(path: string, skillRoots: string[]): boolean {
  if (/(^|[/\\])skill\.md$|[/\\]\.[^/\\]+[/\\]([^/\\]+[/\\])?skills[/\\]/i.test(path)) return true
  if (skillRoots.some((root) => isWithin(path, root))) return true
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'SKILL.md'))) return true
  }
  return false
}
