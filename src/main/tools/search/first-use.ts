import type { Form, FormValue } from '../../../shared/contract/forms.ts'
import { SEARCH_SERVICES } from '../../../shared/contract/names.ts'
import { SEARCH_NEEDS, searchChoiceSchema, type SearchServiceName } from '../../../shared/contract/search.ts'
import { fail, failureOf, PrenticeError } from '../../../shared/errors.ts'
import { phrase, say } from '../../../shared/i18n/phrase.ts'
import { Refusal } from '../../base/define-tool.ts'
import type { ToolContext } from '../../base/tool.ts'
import { ownersTranslator } from '../../text/in-owners-language.ts'
import type { ToolsDeps } from '../deps.ts'
import { saveService } from './choice.ts'
import { search } from './search.ts'

const NO_SERVICE = {
  decline: 'The user chose no search service, so nothing was searched. Go on without, and say so.',
  cancel:
    'No search service is chosen yet, and nobody is there to choose. Tell the user to choose one in Settings, or with: prentice search-service',
}

/** Has the user choose a service, and keeps the first that answers this query. Gives its results. */
export async function chooseAndSearch(deps: ToolsDeps, query: string, context: ToolContext): Promise<string> {
  const translator = await ownersTranslator(deps)
  const { t } = translator

  async function ask(form: Form): Promise<Record<string, FormValue>> {
    const outcome = await context.askForm(form)
    context.signal.throwIfAborted()
    if (outcome.action === 'accept') return outcome.values
    throw new (outcome.action === 'decline' ? Refusal : Error)(NO_SERVICE[outcome.action])
  }

  const options = SEARCH_SERVICES.map((value) => ({
    value,
    label: t(`search.services.${value}.name`),
    description: t(`search.services.${value}.hint`),
  }))
  let address: string | undefined
  for (let message: string = t('search.ask.message', { query }); ; ) {
    const label = t('search.service')
    const picked = await ask({
      title: phrase('search.ask.title'),
      message,
      fields: [{ kind: 'choice', name: 'service', label, options, required: true }],
    })
    const service = picked.service as SearchServiceName
    const name = SEARCH_NEEDS[service]
    const title = t(`search.services.${service}.name`)
    const given =
      name &&
      (await ask({
        title: phrase('search.ask.setUp', { service: title }),
        fields: [
          {
            kind: 'text',
            name,
            label: t(`search.fields.${name}.label`),
            description: t(`search.fields.${name}.hint`),
            required: true,
            isSecret: name === 'key',
            default: name === 'address' ? address : undefined,
          },
        ],
      }))
    // If it fails, it is offered again to be corrected.
    if (given && name === 'address') address = String(given.address)
    try {
      const choice = searchChoiceSchema.safeParse({ service, ...given }).data
      if (!choice) throw fail('invalid', `search.errors.needs.${name ?? 'key'}`, { service: title })
      const results = await search(deps, choice, query, context.signal)
      await saveService(deps, choice)
      return results
    } catch (error) {
      context.signal.throwIfAborted()
      // A query that the service cannot take is the model's to mend.
      if (!(error instanceof PrenticeError)) throw error
      message = say(translator, failureOf(error))
    }
  }
}
