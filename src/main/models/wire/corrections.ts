import type { PhraseKey } from '../../../shared/i18n/phrase.ts'
import type { Dialect } from '../presets.ts'
import { ServerError } from './api.ts'
import { isOverflow, wholeText } from './failures.ts'

interface Correction {
  says: RegExp
  change: Partial<Dialect>
  notice?: PhraseKey
  isForOneRequest?: boolean
}

/** Refusals that say how the request should have been written. */
const CORRECTIONS: Correction[] = [
  { says: /\/v1\/responses|responses api/i, change: { api: 'responses' } },
  { says: /max_completion_tokens/, change: { outputLimitField: 'max_completion_tokens' } },
  { says: /stream_options/, change: { asksForUsage: false } },
  { says: /reasoning_content.*(missing|passed back)|missing.*reasoning_content/i, change: { requiresReasoning: true } },
  { says: /missing.*thought_signature/i, change: { requiresSignature: true } },
  { says: /signature|encrypted.content|\brs_\w+|reasoning_(content|details)/i, change: { replaysSigned: 'never' } },
  {
    says: /(not support|unsupported|unknown variant|no endpoints).{0,40}image|image.{0,40}(not|only) supported|not a multimodal/i,
    change: { seesImages: false },
    notice: 'models.noImages',
  },
  {
    says: /image.{0,60}(exceeds?|too large)|(invalid|could not process|unable to process).{0,20}image/i,
    change: { seesImages: false },
    notice: 'models.imageRefused',
    // It is about one picture, so other chats may still send theirs.
    isForOneRequest: true,
  },
]

/** The change of dialect that a refusal asks for, if it has not been made already. */
export function correctionFor(error: unknown, dialect: Dialect): Correction | undefined {
  if (!(error instanceof ServerError) || ![400, 404, 422, 500].includes(error.status ?? 0)) return undefined
  const text = wholeText(error)
  if (isOverflow(text)) return undefined
  const isNew = (change: Partial<Dialect>): boolean =>
    Object.entries(change).some(([name, value]) => dialect[name as keyof Dialect] !== value)
  return CORRECTIONS.find(({ says, change }) => says.test(text) && isNew(change))
}
