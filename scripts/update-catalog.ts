// Rewrites src/main/models/catalog.json with facts from the newest @earendil-works/pi-ai, which keeps track of models.
// The package itself would bring four vendors' SDKs with it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execaSync } from 'execa'
import { type ModelFacts, type Price, REASONING_LEVELS } from '../src/main/models/facts.ts'

const SOURCE = '@earendil-works/pi-ai'
/** The source's file for each preset. */
const FILES = {
  openai: 'openai',
  anthropic: 'anthropic',
  gemini: 'google',
  deepseek: 'deepseek',
  kimi: 'moonshotai',
  glm: 'zai',
  qwen: 'qwen-token-plan',
}

interface Listed {
  id: string
  type: string
  api: string
  input: string[]
  contextWindow: number
  maxTokens: number
  reasoning: boolean
  thinkingLevelMap?: Record<string, string | null>
  cost: Price & { tiers?: (Price & { inputTokensAbove: number })[] }
  compat?: Record<string, unknown>
}

function factsOf(model: Listed): ModelFacts {
  const { compat = {}, cost } = model
  const { tiers: [tier] = [], ...price } = cost
  const lateTools = ['supportsAdditionalTools', 'supportsMidConvoToolChanges', 'supportsMidConvoToolAdditions']
  return {
    contextWindow: model.contextWindow,
    maxOutput: model.maxTokens,
    seesImages: model.input.includes('image'),
    levels: levelsOf(model),
    ...(model.api === 'anthropic-messages' && !compat.forceAdaptiveThinking && { needsThinkingBudget: true }),
    ...(lateTools.some((flag) => compat[flag]) && { takesLateTools: true }),
    // A subscription's models are listed as free.
    ...(price.input > 0 && { price: priceOf(price) }),
    ...(price.input > 0 && tier && { priceStepsAt: tier.inputTokensAbove, higherPrice: priceOf(tier) }),
  }
}

function priceOf({ input, output, cacheRead, cacheWrite }: Price): Price {
  return { input, output, cacheRead: cacheRead || input, cacheWrite: cacheWrite || input }
}

/** In the source, null means that a level is refused, and the three rarer levels count only where they are named. */
function levelsOf({ reasoning, thinkingLevelMap: map = {}, compat }: Listed): ModelFacts['levels'] {
  if (!reasoning) return []
  const isSwitch = compat?.supportsReasoningEffort === false
  return REASONING_LEVELS.filter((level) => {
    if (level === 'none') return map.off !== null
    if (level === 'on' || isSwitch) return level === 'on' && isSwitch
    return ['low', 'medium', 'high'].includes(level) ? map[level] !== null : Boolean(map[level])
  })
}

const folder = mkdtempSync(join(tmpdir(), 'prentice-catalog-'))
try {
  const archive = execaSync('npm', ['pack', '--silent', `${SOURCE}@latest`], { cwd: folder }).stdout.trim()
  execaSync('tar', ['-xzf', archive], { cwd: folder })
  const sections = Object.entries(FILES).map(([preset, file]) => {
    const byApi = JSON.parse(readFileSync(join(folder, 'package/dist/providers/data', `${file}.json`), 'utf8'))
    const models = Object.values<Record<string, Listed>>(byApi).flatMap((each) => Object.values(each))
    // One line for each model keeps the diff readable.
    const lines = models
      .filter(({ type }) => type === 'chat')
      .map((model) => `    ${JSON.stringify(model.id)}: ${JSON.stringify(factsOf(model))}`)
    return `  "${preset}": {\n${lines.join(',\n')}\n  }`
  })
  writeFileSync('src/main/models/catalog.json', `{\n${sections.join(',\n')}\n}\n`)
  console.log(`Wrote the catalog from ${archive}.`)
} finally {
  rmSync(folder, { recursive: true })
}
