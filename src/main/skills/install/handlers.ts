import type { Handlers } from '../../../shared/contract/method.ts'
import type { skillManagementMethods } from '../../../shared/contract/skill-management.ts'
import { lazy } from '../../base/lazy.ts'
import type { SkillsDeps } from '../deps.ts'
import { createSkill } from './create.ts'

// Imported on first use, so that listing skills loads no git or zip library.
const review = () => import('../code/review.ts')
const editing = () => import('./editing.ts')
const maintenance = () => import('./maintenance.ts')

export function createManagementHandlers(deps: SkillsDeps): Handlers<typeof skillManagementMethods> {
  const previews = lazy(async () => (await import('./previews.ts')).createPreviews(deps))
  return {
    async reviewCode(ref) {
      const { name, path } = await deps.skills.find(ref)
      return (await review()).reviewCode(deps.skills.code, { name, folder: path })
    },
    trust: async (ref) => (await review()).trustCode(deps, ref, ref.hash),
    distrust: async (ref) => deps.skills.code.trust.remove((await deps.skills.find(ref)).path),

    readFile: async (ref) => (await editing()).readSkillFile(deps, ref),
    saveFile: async (edit) => (await editing()).saveSkillFile(deps, edit),
    create: (skill) => createSkill(deps, skill),

    previewInstall: async ({ source, ...where }) => (await previews()).open(where, source),
    previewSkill: async ({ previewId, path }) => (await previews()).content(previewId, path),
    install: async ({ previewId, paths, ...options }, { role }) =>
      (await previews()).install(previewId, paths, { ...options, proposedBy: role }),
    plugins: async ({ agentId }) => (await import('./installed-plugins.ts')).listPlugins(deps, agentId),
    sourceOf: async (ref) => (await maintenance()).sourceOf(deps, ref),
    update: async (ref) => (await maintenance()).proposeUpdate(deps, ref, ref.prefer),
    uninstall: async (ref) => (await maintenance()).proposeUninstall(deps, ref),
    attachedFolders: async ({ agentId }) => (await deps.agents.current(agentId)).config.skills.folders,
    attachFolder: async ({ agentId, folder }) => (await maintenance()).proposeAttach(deps, agentId, folder),
    detachFolder: async ({ agentId, folder }) => (await maintenance()).proposeDetach(deps, agentId, folder),
  }
}
