import type { Dialect } from '../dialect.ts'
import { APIS } from '../registry.ts'
import type { ModelRequest } from '../service.ts'
import { prepare, type Target } from './prepare.ts'

/** The fields that a request can do without, each with the dialect that leaves it out. */
const OPTIONAL_FIELDS = new Map<string, Partial<Dialect>>([
  ['reasoning_effort', { effortStyle: 'never' }],
  ['reasoning.summary', { asksForSummaries: false }],
  ['max_tokens', { sendsOutputLimit: 'never' }],
  ['prompt_cache_key', { sendsCacheKey: false }],
  ['cache_control', { marksCache: false }],
  ['additional_tools', { takesLateTools: false }],
  ['reasoning_content', { replaysSigned: 'never', reasoningStandIn: undefined, requiresSignature: false }],
  ['stream_options', { asksForUsage: false }],
])

export function withoutFields(dialect: Dialect, fields: readonly string[]): Dialect {
  return Object.assign({ ...dialect }, ...fields.map((field) => OPTIONAL_FIELDS.get(field)))
}

/** Those whose absence would change this request. */
export async function optionalFieldsIn(request: ModelRequest, target: Target): Promise<string[]> {
  const api = await APIS[target.dialect.api]()
  function bodyWithout(...fields: string[]): string {
    const changed = { ...target, dialect: withoutFields(target.dialect, fields) }
    return JSON.stringify(api.body(prepare(request, changed), changed))
  }
  const whole = bodyWithout()
  return [...OPTIONAL_FIELDS.keys()].filter((field) => bodyWithout(field) !== whole)
}
