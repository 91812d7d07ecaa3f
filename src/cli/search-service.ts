import { SEARCH_SERVICES } from '../shared/contract/names.ts'
import { SEARCH_NEEDS } from '../shared/contract/search.ts'
import { fail } from '../shared/errors.ts'
import type { Invocation } from './action.ts'

/** `search-service`: chooses the named service, or lists them all. */
export async function searchService({ app, terminal, args: [name, address] }: Invocation): Promise<void> {
  const { t } = terminal
  const service = SEARCH_SERVICES.find((one) => one === name?.toLowerCase())
  if (service) {
    const prompt = `${t('search.fields.key.label')}:`
    const key = SEARCH_NEEDS[service] === 'key' ? await terminal.ask(prompt, { isSecret: true }) : ''
    await app.api.tools.setSearchService({ service, address, key: key || undefined })
  } else if (name === 'none') {
    await app.api.tools.setSearchService(null)
  } else if (name) {
    throw fail('invalid', 'search.errors.unknown', { name, names: [...SEARCH_SERVICES, 'none'].join(', ') })
  }
  const { search } = await app.api.settings.get()
  const list = name ? [] : SEARCH_SERVICES.map((one) => `${one.padEnd(14)}${t(`search.services.${one}.hint`)}`)
  const state = search ? t('search.chosen', { service: search.service }) : t('search.noneChosen')
  terminal.result(search ?? null, () => [...list, state].join('\n'))
}
