import type { Handlers } from '../../../shared/contract/method.ts'
import type { skillManagementMethods } from '../../../shared/contract/skill-management.ts'
import type { Core } from '../../core/core.ts'
import { lazy } from '../../base/lazy.ts'

// Imported on first use, so that listing skills loads no git or zip library.
const review = () => import('../code/review.ts')
const editing = () => import('./editing.ts')
const upkeep = () => import('./upkeep.ts')

export function createManagementHandlers(core: Core): Handlers<typeof skillManagementMethods> {
  const previews = lazy(async () => (await import('./previews.ts')).createPreviews(core))
  return {
    async reviewCode(ref) {
      const { name, path } = await core.skills.find(ref)
      return (await review()).reviewCode(core.skills.code, { name, folder: path })
    },
    trust: async (ref) => (await review()).trustCode(core, ref, ref.hash),
    distrust: async (ref) => core.skills.code.trust.remove((await core.skills.find(ref)).path),

    readFile: async (ref) => (await editing()).readSkillFile(core, ref),
    saveFile: async (edit) => (await editing()).saveSkillFile(core, edit),
    create: async (skill) => (await import('./create.ts')).createSkill(core, skill),

    previewInstall: async ({ source, ...place }) => (await previews()).open(place, source),
    previewSkill: async ({ previewId, path }) => (await previews()).content(previewId, path),
    install: async ({ previewId, paths, prefer }, { role }) =>
      (await previews()).install(previewId, paths, { proposedBy: role, prefer }),
    sourceOf: async (ref) => (await upkeep()).sourceOf(core, ref),
    update: async (ref) => (await upkeep()).proposeUpdate(core, ref, ref.prefer),
    uninstall: async (ref) => (await upkeep()).proposeUninstall(core, ref),
    attachedFolders: async ({ agentId }) => (await core.agents.current(agentId)).config.skills.folders,
    attachFolder: async ({ agentId, folder }) => (await upkeep()).proposeAttach(core, agentId, folder),
    detachFolder: async ({ agentId, folder }) => (await upkeep()).proposeDetach(core, agentId, folder),
  }
}
