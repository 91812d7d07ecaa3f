import type { AgentEvents, agentMethods } from './agents.ts'
import type { ChatEvents, chatMethods } from './chats.ts'
import type { CheckpointEvents, checkpointMethods } from './checkpoints.ts'
import type { EvidenceEvents, evidenceMethods } from './evidence.ts'
import type { ImportingEvents, importingMethods } from './importing.ts'
import type { LocalModelEvents, localModelMethods } from './local-models.ts'
import type { Client } from './method.ts'
import type { ModelEvents, modelMethods } from './models.ts'
import type { previewMethods } from './previews.ts'
import type { RoutineEvents, routineMethods } from './routines.ts'
import type { SettingsEvents, settingsMethods } from './settings.ts'
import type { SkillManagementEvents } from './skill-management.ts'
import type { SkillEvents, skillMethods } from './skills.ts'
import type { SystemEvents, systemMethods } from './system.ts'
import type { ToolEvents, toolMethods } from './tools.ts'

export interface Contract {
  agents: typeof agentMethods
  chats: typeof chatMethods
  checkpoints: typeof checkpointMethods
  evidence: typeof evidenceMethods
  importing: typeof importingMethods
  localModels: typeof localModelMethods
  models: typeof modelMethods
  previews: typeof previewMethods
  routines: typeof routineMethods
  settings: typeof settingsMethods
  skills: typeof skillMethods
  system: typeof systemMethods
  tools: typeof toolMethods
}

export type Domain = keyof Contract

/** The one API behind the window, the CLI, HTTP and the library. */
export type Api = { [Name in Domain]: Client<Contract[Name]> }

/** Event payloads by event name, which is `<domain>.<what>`. */
export interface Events
  extends AgentEvents,
    ChatEvents,
    CheckpointEvents,
    EvidenceEvents,
    ImportingEvents,
    LocalModelEvents,
    ModelEvents,
    RoutineEvents,
    SettingsEvents,
    SkillEvents,
    SkillManagementEvents,
    SystemEvents,
    ToolEvents {}

export type AppEvent = { [Type in keyof Events]: { type: Type; payload: Events[Type] } }[keyof Events]
