import { chats } from './001-chats.ts'
import { agents } from './002-agents.ts'
import { tools } from './003-tools.ts'
import { skills } from './004-skills.ts'
import { redactions } from './005-redactions.ts'
import { subagents } from './006-subagents.ts'
import { jobs } from './007-jobs.ts'
import { routines } from './008-routines.ts'
import { importedChats } from './009-imported-chats.ts'

/** A database's format is the number of these that it has had. Once released, a migration never changes. */
export const MIGRATIONS: readonly string[] = [
  chats,
  agents,
  tools,
  skills,
  redactions,
  subagents,
  jobs,
  routines,
  importedChats,
]
