import type { Question } from '../../../shared/contract/tools.ts'
import { PUBLIC_PAGES } from '../../../shared/contract/names.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { reachOf } from '../web/address.ts'
import { coversHost, type Endpoint, HOST_RULE } from '../web/host-rules.ts'
import type { Grant, PermissionRequest } from './permissions.ts'

/** A public host is allowed by name; one on this computer or its network, port by port. */
export function hostRequest(endpoint: Endpoint, asked: Pick<Question, 'title' | 'subject'>): PermissionRequest {
  const reach = reachOf(endpoint.host)
  if (reach === 'forbidden') throw new Error(`${endpoint.host} is a reserved address, which is never reached.`)
  const value = reach === 'local' ? `${endpoint.host}:${endpoint.port}` : endpoint.host
  if (value.includes('*') || !HOST_RULE.test(value)) throw new Error(`${endpoint.host} is not a valid host.`)
  const grant: Grant = { rule: { kind: 'hosts', value }, covers: phrase('tools.covers.host', { host: value }) }
  return {
    question: { ...asked, notes: reach === 'local' ? [phrase('tools.notes.local', { host: value })] : [] },
    isCoveredBy: (rule) => rule.kind === 'hosts' && coversHost(rule.value, endpoint),
    chat: grant,
    always: grant,
  }
}

/** Research reads many hosts, so for a page the chat's answer covers every public one. Commands gain nothing by it. */
export function forPublicPage(forHost: PermissionRequest): PermissionRequest {
  return {
    ...forHost,
    group: 'web',
    isCoveredBy: (rule) =>
      (rule.kind === 'hosts' && rule.value === PUBLIC_PAGES) || Boolean(forHost.isCoveredBy?.(rule)),
    chat: { rule: { kind: 'hosts', value: PUBLIC_PAGES }, covers: phrase('tools.covers.publicPagesRisk') },
  }
}
