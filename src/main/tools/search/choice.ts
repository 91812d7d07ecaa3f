import { SEARCH_NEEDS, type SearchChoice, type SearchServiceName } from '../../../shared/contract/search.ts'
import { fail } from '../../../shared/errors.ts'
import type { SecretStore } from '../../settings/secrets.ts'
import type { ToolsDeps } from '../deps.ts'
import { SERVICES } from './services.ts'

type Stores = Pick<ToolsDeps, 'settings' | 'secrets'>

const keyName = (service: SearchServiceName): string => `search-${service}`

/** With the providers' keys, where no skill can ask for it. */
const keysOf = ({ secrets }: Stores, service: SearchServiceName): SecretStore =>
  secrets.providerKeys(SERVICES[service].address)

/** Nothing if none is chosen, or if its key is missing, as after a restore on another computer. */
export async function chosenService(deps: Stores): Promise<SearchChoice | undefined> {
  const { search } = deps.settings.get()
  if (!search) return undefined
  const choice = await withStoredKey(deps, search)
  const needed = SEARCH_NEEDS[choice.service]
  return needed && !choice[needed] ? undefined : choice
}

async function withStoredKey(deps: Stores, { service, address, key }: SearchChoice): Promise<SearchChoice> {
  const needed = SEARCH_NEEDS[service]
  if (needed === 'key') return { service, key: key ?? (await keysOf(deps, service).get(keyName(service))) }
  return needed === 'address' ? { service, address } : { service }
}

/** Forgets the key of the service that it replaces. */
export async function saveService(deps: Stores, given: SearchChoice | null): Promise<void> {
  const previous = deps.settings.get().search?.service
  const choice = given && (await withStoredKey(deps, given))
  const needed = choice && SEARCH_NEEDS[choice.service]
  if (needed && !choice[needed]) throw fail('invalid', `search.errors.needs.${needed}`, { service: choice.service })
  if (needed === 'key' && given?.key) await keysOf(deps, given.service).set(keyName(given.service), given.key)
  deps.settings.update(() => ({ search: choice ? { service: choice.service, address: choice.address } : undefined }))
  if (previous && previous !== choice?.service && SEARCH_NEEDS[previous] === 'key') {
    keysOf(deps, previous).delete(keyName(previous))
  }
}
