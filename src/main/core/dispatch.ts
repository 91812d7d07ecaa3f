import type { Call } from '../../shared/contract/client.ts'
import type { Contract, Domain } from '../../shared/contract/index.ts'
import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { PrenticeError } from '../../shared/errors.ts'
import { AGENTS_NEEDS } from '../agents/deps.ts'
import { supply } from '../base/needs.ts'
import { CHAT_NEEDS } from '../chat/deps.ts'
import { CHECKPOINTS_NEEDS } from '../checkpoints/deps.ts'
import { EVIDENCE_NEEDS } from '../evidence/deps.ts'
import { IMPORTING_NEEDS } from '../importing/deps.ts'
import { MODELS_NEEDS } from '../models/deps.ts'
import { PREVIEWS_NEEDS } from '../previews/deps.ts'
import { ROUTINES_NEEDS } from '../routines/deps.ts'
import { SETTINGS_NEEDS } from '../settings/deps.ts'
import { SKILLS_NEEDS } from '../skills/deps.ts'
import { SYSTEM_NEEDS } from '../system/deps.ts'
import { TOOLS_NEEDS } from '../tools/deps.ts'
import { invoke, type LoadedDomain } from './invoke.ts'
import type { LinkedCore } from './wiring.ts'

/** What each domain's `handlers.ts` exports. */
interface DomainModule<Declared extends Methods, Deps> {
  methods: Declared
  createHandlers(deps: Deps): Handlers<Declared>
}

type Load<Declared extends Methods, Source> = (
  source: Source,
) => Promise<{ methods: Declared; handlers: Handlers<Declared> }>

function wired<Declared extends Methods, Deps extends object>(
  importing: () => Promise<DomainModule<Declared, Deps>>,
  needs: NoInfer<Deps>,
): Load<Declared, Deps> {
  return async (core) => {
    const { methods, createHandlers } = await importing()
    return { methods, handlers: createHandlers(supply(needs, core)) }
  }
}

// Loaded on first call, so that a command parses only the domains it uses.
const DOMAINS: { [Name in Domain]: Load<Contract[Name], LinkedCore> } = {
  agents: wired(() => import('../agents/handlers.ts'), AGENTS_NEEDS),
  chats: wired(() => import('../chat/handlers.ts'), CHAT_NEEDS),
  checkpoints: wired(() => import('../checkpoints/handlers.ts'), CHECKPOINTS_NEEDS),
  evidence: wired(() => import('../evidence/handlers.ts'), EVIDENCE_NEEDS),
  importing: wired(() => import('../importing/handlers.ts'), IMPORTING_NEEDS),
  localModels: wired(() => import('../models/local/handlers.ts'), MODELS_NEEDS),
  models: wired(() => import('../models/handlers.ts'), MODELS_NEEDS),
  previews: wired(() => import('../previews/handlers.ts'), PREVIEWS_NEEDS),
  routines: wired(() => import('../routines/handlers.ts'), ROUTINES_NEEDS),
  settings: wired(() => import('../settings/handlers.ts'), SETTINGS_NEEDS),
  skills: wired(() => import('../skills/handlers.ts'), SKILLS_NEEDS),
  system: wired(() => import('../system/handlers.ts'), SYSTEM_NEEDS),
  tools: wired(() => import('../tools/handlers.ts'), TOOLS_NEEDS),
}

/** The one door into the core, for every interface. */
export function createDispatcher(core: LinkedCore): (caller: Caller) => Call {
  const loaded = new Map<string, Promise<LoadedDomain>>()

  function load(domain: string): Promise<LoadedDomain> | undefined {
    if (!loaded.has(domain) && Object.hasOwn(DOMAINS, domain)) {
      loaded.set(domain, DOMAINS[domain as Domain](core) as Promise<LoadedDomain>)
    }
    return loaded.get(domain)
  }

  return (caller) => async (domain, name, input) => {
    try {
      return await invoke(await load(domain), { domain, name, input, caller })
    } catch (error) {
      if (!(error instanceof PrenticeError)) core.log.error(`${domain}.${name} failed`, error)
      throw error
    }
  }
}
