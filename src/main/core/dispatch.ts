import type { Call } from '../../shared/contract/client.ts'
import type { Contract, Domain } from '../../shared/contract/index.ts'
import type { Caller, Handlers, Methods } from '../../shared/contract/method.ts'
import { PrenticeError } from '../../shared/errors.ts'
import type { Core } from './core.ts'
import { invoke, type LoadedDomain } from './invoke.ts'
import * as wiring from './wiring.ts'

/** What each domain's `handlers.ts` exports. */
interface DomainModule<Declared extends Methods, Deps> {
  methods: Declared
  createHandlers(deps: Deps): Handlers<Declared>
}

type Load<Declared extends Methods> = (core: Core) => Promise<{ methods: Declared; handlers: Handlers<Declared> }>

function wired<Declared extends Methods, Deps>(
  importing: () => Promise<DomainModule<Declared, Deps>>,
  depsOf: (core: Core) => Deps,
): Load<Declared> {
  return async (core) => {
    const { methods, createHandlers } = await importing()
    return { methods, handlers: createHandlers(depsOf(core)) }
  }
}

// Loaded on first call, so that a command parses only the domains it uses.
const DOMAINS: { [Name in Domain]: Load<Contract[Name]> } = {
  agents: wired(() => import('../agents/handlers.ts'), wiring.agentsDeps),
  chats: wired(() => import('../chat/handlers.ts'), wiring.chatDeps),
  checkpoints: wired(() => import('../checkpoints/handlers.ts'), wiring.checkpointsDeps),
  evidence: wired(() => import('../evidence/handlers.ts'), wiring.evidenceDeps),
  importing: wired(() => import('../importing/handlers.ts'), wiring.importingDeps),
  localModels: wired(() => import('../models/local/handlers.ts'), wiring.modelsDeps),
  models: wired(() => import('../models/handlers.ts'), wiring.modelsDeps),
  previews: wired(() => import('../previews/handlers.ts'), wiring.previewsDeps),
  routines: wired(() => import('../routines/handlers.ts'), wiring.routinesDeps),
  settings: wired(() => import('../settings/handlers.ts'), wiring.settingsDeps),
  skills: wired(() => import('../skills/handlers.ts'), wiring.skillsDeps),
  system: wired(() => import('../system/handlers.ts'), wiring.systemDeps),
  tools: wired(() => import('../tools/handlers.ts'), wiring.toolsDeps),
}

/** The one door into the core, for every interface. */
export function createDispatcher(core: Core): (caller: Caller) => Call {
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
