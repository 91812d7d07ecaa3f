import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { agentOption, DEFAULT_AGENT } from '../../shared/contract/names.ts'
import type { Api } from '../../shared/contract/index.ts'
import { type Finding, HEALTH_AREAS, type HealthArea } from '../../shared/contract/system.ts'
import { fail, failureOf, outcomeOf, PrenticeError } from '../../shared/errors.ts'
import { type Phrase, phrase } from '../../shared/i18n/phrase.ts'
import { whyUnwritable } from '../base/disk-errors.ts'
import { checkDatabase } from './database-jobs.ts'
import type { SystemDeps } from './deps.ts'

const MAX_SKILLS_NAMED = 5

type Verdict = Omit<Finding, 'area'>
type Check = (deps: SystemDeps, api: Api) => Promise<Verdict[]>

const ok = (summary: Phrase): Verdict => ({ status: 'ok', summary })
const warning = (summary: Phrase, remedy?: Phrase): Verdict => ({ status: 'warning', summary, remedy })

function problem(error: unknown, remedy?: Phrase): Verdict {
  const { kind: _, ...summary } = failureOf(error)
  // A `PrenticeError`'s own message says what to do, so it needs no remedy.
  return {
    status: 'problem',
    summary,
    remedy: remedy ?? (error instanceof PrenticeError ? undefined : phrase('system.doctor.seeLog')),
  }
}

const CHECKS: Record<HealthArea, Check> = {
  async settings(deps) {
    deps.settings.get()
    const hasKeys = deps.secrets.names().length + deps.secrets.providerKeys().names().length > 0
    const isShared = hasKeys && process.platform !== 'win32' && (statSync(deps.home.secrets).mode & 0o077) !== 0
    const file = deps.home.secrets
    if (isShared)
      return [warning(phrase('system.doctor.keysShared', { file }), phrase('system.doctor.chmod', { file }))]
    return [ok(phrase('system.doctor.settingsOk'))]
  },

  // Asks for the list of models, which costs nothing.
  async provider(deps, api) {
    const { ref, contextWindow: tokens, windowSource, warning: windowWarning } = await deps.models.get()
    const { model } = ref
    const list = await outcomeOf(() => api.models.list({ provider: ref.provider }))
    if (!list.ok) {
      const verdict = problem(new PrenticeError(list.failure))
      return [list.failure.key === 'models.noList' ? warning(verdict.summary) : verdict]
    }
    if (!list.value.some((id) => id === model || id === `${model}:latest`)) {
      return [warning(phrase('system.doctor.modelUnlisted', { model }), phrase('system.doctor.chooseModel'))]
    }
    if (windowWarning) return [warning(windowWarning)]
    if (windowSource === 'guess') {
      return [warning(phrase('system.doctor.windowGuessed', { model, tokens }), phrase('system.doctor.setWindow'))]
    }
    return [ok(phrase('system.doctor.providerOk', { model, tokens }))]
  },

  async sandbox(_core, api) {
    const status = await api.tools.sandboxStatus({ recheck: true })
    return [status.available ? ok(phrase('system.doctor.sandboxOk')) : warning(status.reason, status.remedy)]
  },

  async database(deps) {
    const file = deps.db.name
    const unwritable = whyUnwritable(deps.home.root)
    if (unwritable) throw unwritable
    const report = await checkDatabase(file)
    if ('damage' in report) throw fail('failed', 'system.databaseDamaged', { file, cause: report.damage })
    const bytes = deps.db
      .prepare('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size')
      .pluck()
      .get()
    return [ok(phrase('system.doctor.databaseOk', { megabytes: (Number(bytes) / 1e6).toFixed(1) }))]
  },

  async agents(deps, api) {
    // A new home has no folders until its first agent is asked for.
    await deps.agents.current(DEFAULT_AGENT).catch((error: unknown) => {
      if (FOUNDATIONS[failureOf(error).key] || !existsSync(deps.home.agents)) throw error
    })
    const ids = readdirSync(deps.home.agents, { withFileTypes: true })
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .map(({ name }) => name)
    const verdicts: Verdict[] = []
    for (const agentId of ids) {
      try {
        const agent = await deps.agents.current(agentId)
        await deps.agents.gate.repository(agentId).verify(agent.commit)
        const { total } = await api.agents.history({ agentId, limit: 1 })
        const { length: count } = await api.agents.pending({ agentId })
        const { name } = agent.config
        verdicts.push(
          count
            ? warning(
                phrase('system.doctor.agentPending', { name, count }),
                phrase('system.doctor.review', { forAgent: agentOption(agentId) }),
              )
            : ok(phrase('system.doctor.agentOk', { name, count: total })),
        )
      } catch (error) {
        const unwritable = whyUnwritable(deps.home.root)
        if (unwritable) throw unwritable
        verdicts.push(problem(error, phrase('system.doctor.mendAgent', { folder: join(deps.home.agents, agentId) })))
      }
    }
    return verdicts
  },

  async skills(_core, api) {
    const skills = await api.skills.list({})
    const broken = skills.filter(({ status }) => status === 'broken')
    const named = broken.slice(0, MAX_SKILLS_NAMED).flatMap(({ path, problems }) => {
      const cause = problems.find(({ severity }) => severity === 'error')
      return cause
        ? [{ ...warning({ key: cause.key, values: cause.values, text: cause.text }, cause.remedy), subject: path }]
        : []
    })
    const count = broken.length
    return [
      ok(phrase('system.doctor.skillsOk', { count: skills.filter(({ status }) => status === 'ready').length })),
      ...(count ? [warning(phrase('system.doctor.brokenSkills', { count }), phrase('system.doctor.checkSkills'))] : []),
      ...named,
    ]
  },
}

/** The areas whose damage would otherwise be reported again by every check that relies on them. */
const FOUNDATIONS: Record<string, HealthArea | undefined> = {
  'system.settingsDamaged': 'settings',
  'system.databaseDamaged': 'database',
  'system.databaseNewer': 'database',
  'system.diskFull': 'database',
  'system.readOnly': 'database',
}

export async function examine(deps: SystemDeps, api: Api, only: HealthArea | undefined): Promise<Finding[]> {
  async function run(area: HealthArea): Promise<Finding[]> {
    const verdicts = await CHECKS[area](deps, api).catch((error: unknown) => {
      if (!(error instanceof PrenticeError)) deps.log.error(`Checking ${area} failed`, error)
      const foundation = FOUNDATIONS[failureOf(error).key] ?? area
      return [foundation === area ? problem(error) : warning(phrase('system.doctor.notChecked'))]
    })
    return verdicts.map((verdict) => ({ area, ...verdict }))
  }
  return (await Promise.all((only ? [only] : HEALTH_AREAS).map(run))).flat()
}
