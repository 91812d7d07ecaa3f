import { z } from 'zod'
import type { Phrase } from '../i18n/phrase.ts'
import type { Proposal } from './agents.ts'
import { DEFAULT_AGENT } from './names.ts'
import { method } from './method.ts'
import type { InstalledPlugin, ListedPlugin, PluginSummary } from './plugins.ts'

export const NEED_KINDS = ['hosts', 'paths', 'secrets'] as const

/** What a code skill declares that it must reach, under `needs` in its frontmatter. */
export type SkillNeeds = Record<(typeof NEED_KINDS)[number], string[]>

/** Something in a skill's files that deserves a look before it is let in. */
export interface SkillWarning {
  kind: 'hidden-characters' | 'encoded-blob' | 'download-and-run' | 'left-out'
  file: string
  line?: number
  message: Phrase
  /** The line, with hidden characters spelled out. */
  excerpt?: string
}

export interface SkillFileView {
  path: string
  bytes: number
  /** Missing for a file that is not text, or is too large to show. */
  text?: string
}

/** What the owner is asked to trust. */
export interface CodeReview {
  name: string
  /** Stands for the content of every file and for the needs. `trust` takes it back. */
  hash: string
  state: 'built-in' | 'trusted' | 'changed' | 'untrusted'
  needs: SkillNeeds
  /** The needs that the last trusted content did not have. */
  newNeeds: SkillNeeds
  /** `changed` is against the last trusted content. */
  files: (SkillFileView & { changed: boolean })[]
  /** Files under `node_modules`, which are trusted too but not listed. */
  packageFiles: number
  warnings: SkillWarning[]
}

export interface FoundSkill {
  /** Its folder inside the source; empty for the source's own root. For a plugin, `plugin:<name>`. */
  path: string
  name: string
  description: string
  /** Differs from `name` when another skill has that name already. */
  installAs: string
  /** It came from this very source before, or is a zip of an installed skill, so installing it updates that. */
  installed: boolean
  /** The other source that the installed one came from. `keepBoth` installs this one beside it instead. */
  replaces?: string
  /** Set for a plugin. */
  plugin?: PluginSummary
  /** For a skill that comes with a plugin of the source: that plugin's `path`. */
  partOf?: string
  hasScripts: boolean
  files: number
  bytes: number
}

export interface InstallPreview {
  previewId: string
  source: string
  kind: 'folder' | 'zip' | 'git'
  skills: FoundSkill[]
  plugins: FoundSkill[]
  listed: ListedPlugin[]
  /** The `SKILL.md` files that cannot be used, and so are not on offer. */
  unusable: string[]
}

export interface SkillContent {
  files: SkillFileView[]
  warnings: SkillWarning[]
}

/** No proposal and no conflicts means that there is nothing to change. */
export interface InstallOutcome {
  proposal?: Proposal
  /** Where the source and the owner changed the same thing. `text` shows both, between conflict markers. */
  conflicts: { file: string; text?: string }[]
  warnings: SkillWarning[]
}

const agent = { agentId: z.string().min(1).default(DEFAULT_AGENT) }
const place = { ...agent, cwd: z.string().min(1).optional() }
/** A skill's name, or its folder where the name is shadowed. */
const skill = { ...place, skill: z.string().min(1) }
const file = { ...skill, file: z.string().min(1) }
const folder = { ...agent, folder: z.string().min(1) }
const preview = { previewId: z.string() }
/** Which side wins where both changed the same lines. */
const prefer = z.enum(['mine', 'theirs']).optional()

export const skillManagementMethods = {
  reviewCode: method(() => z.object(skill)).returns<CodeReview>(),
  /** Refused if the content is no longer what `hash` stands for. It then loads the code, and tells if that fails. */
  trust: method(() => z.object({ ...skill, hash: z.string() })).returns<{ problem?: Phrase }>(),
  distrust: method(() => z.object(skill)).returns<void>(),

  readFile: method(() => z.object(file)).returns<SkillFileView>(),
  /** `base` is the text that was edited. One of the agent's own skills changes through a proposal. */
  saveFile: method(() => z.object({ ...file, base: z.string(), text: z.string() })).returns<{ proposal?: Proposal }>(),
  create: method(() =>
    z.object({
      ...place,
      name: z.string(),
      description: z.string(),
      instructions: z.string().optional(),
      scope: z.enum(['agent', 'user', 'project']),
    }),
  ).returns<{ path: string; proposal?: Proposal }>(),

  /** Finds the skills in a folder, a zip or a git address. It changes nothing and runs nothing. */
  previewInstall: method(() => z.object({ ...place, source: z.string().trim().min(1) })).returns<InstallPreview>(),
  previewSkill: method(() => z.object({ ...preview, path: z.string() })).returns<SkillContent>(),
  install: method(() =>
    z.object({
      ...preview,
      paths: z.array(z.string()).min(1),
      prefer,
      keepBoth: z.boolean().default(false),
      /** Whether a plugin's instructions for the start of a chat become active in every chat. */
      opening: z.boolean().default(true),
    }),
  ).returns<InstallOutcome>(),
  /** `sourceOf`, `update` and `uninstall` take a plugin's name or folder, or any of its skills. */
  plugins: method(() => z.object(agent)).returns<InstalledPlugin[]>(),
  /** Where an installed skill came from, if it was installed from anywhere. */
  sourceOf: method(() => z.object(skill)).returns<string | undefined>(),
  update: method(() => z.object({ ...skill, prefer })).returns<InstallOutcome>(),
  uninstall: method(() => z.object(skill)).returns<Proposal>(),
  attachedFolders: method(() => z.object(agent)).returns<string[]>(),
  attachFolder: method(() => z.object(folder)).returns<Proposal>(),
  detachFolder: method(() => z.object(folder)).returns<Proposal>(),
}

export interface SkillManagementEvents {
  'skills.trustChanged': { path: string }
}
