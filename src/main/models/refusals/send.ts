import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { estimateTokens, IMAGE_TOKENS } from '../../text/tokens.ts'
import { type Backend, type RawReply, RequestRefused, type SendOptions } from '../backend.ts'
import { imagesSentWith } from '../images.ts'
import {
  type CompleteOptions,
  ContextOverflow,
  type ModelProgress,
  type ModelReply,
  type ModelRequest,
  type Usage,
} from '../service.ts'
import { fieldsIn, type Part, partsOf, textOf, withoutChat, withoutParts } from './parts.ts'
import { readRecord, withRecord } from './record.ts'
import { leastToLeaveOut } from './search.ts'
import { charsIn, filterGroups, halvesOf, outsideChat, suspectsOf } from './suspects.ts'

/** Past these, a search settles for leaving out more than it must. */
const MAX_PROBES = 100
/** The provider charges for each probe that it accepts. Even the longest chat gets enough to find one refused message. */
const PAID = { chars: 8_000_000, leastProbes: 16 }
/** No model's window is smaller than this. */
const LONG_CHAT_CHARS = 4000

type Answer = RawReply & Pick<ModelReply, 'leftOut'>

/**
 * Sends a request. If its content is refused, in whatever words, finds the least that it must go without, and sends
 * it that way. What is left out stays out of this model's later requests in the chat.
 */
export async function sendDespiteRefusals(
  backend: Backend,
  model: string,
  given: ModelRequest,
  { onProbe, ...options }: SendOptions & Pick<CompleteOptions, 'onProbe'>,
): Promise<Answer> {
  const { keys, request } = readRecord(given, model)
  const isBlind =
    backend.details.seesImages === false && request.messages.some((message) => imagesSentWith(message).length)
  const parts = keys.length || isBlind ? [...partsOf(request), ...fieldsIn(keys, request)] : []
  const recorded = new Set(keys)
  const known = parts.filter(({ key, what }) => recorded.has(key) || (isBlind && what.kind === 'image'))

  function send(more: Part[], sendOptions: SendOptions, whole = request): Promise<RawReply> {
    const absent = [...known, ...more]
    if (!absent.length) return backend.send(whole, sendOptions)
    const withoutFields = absent.flatMap(({ what }) => (what.kind === 'field' ? [what.name] : []))
    return backend.send(withoutParts(whole, new Set(keysOf(absent))), { ...sendOptions, withoutFields })
  }

  async function answer(more: Part[], refusal?: RequestRefused): Promise<Answer> {
    const principle = more.find(({ isPrinciple }) => isPrinciple)?.what
    if (principle?.kind === 'instructions')
      throw fail('failed', 'models.principleRefused', {
        model,
        excerpt: principle.excerpt,
        detail: refusal?.detail ?? '',
      })
    const reply = await send(more, options)
    const absent = [...known, ...more]
    const fresh = absent.filter(({ key }) => !recorded.has(key)).map(({ what }) => what)
    const replay = withRecord(reply.replay, model, keysOf(absent))
    const said = refusal?.about === 'images' ? undefined : refusal?.detail
    return { ...reply, replay, ...(fresh.length > 0 && { leftOut: { parts: fresh, refusal: said } }) }
  }

  /** Hangs up as soon as a reply begins. */
  async function probe(whole: ModelRequest, more: Part[], waitsForEnd: boolean): Promise<boolean> {
    const begun = new AbortController()
    const signal = AbortSignal.any([begun.signal, ...(options.signal ? [options.signal] : [])])
    const onProgress = (progress: ModelProgress) => 'delta' in progress && !waitsForEnd && begun.abort()
    let usage: Usage | undefined
    try {
      usage = (await send(more, { signal, onProgress }, whole)).usage
    } catch (error) {
      options.signal?.throwIfAborted()
      if (error instanceof RequestRefused) return false
      if (!begun.signal.aborted) throw error
    }
    onProbe?.(usage ?? (await estimateUsage(backend, withoutParts(whole, new Set(keysOf([...known, ...more]))))))
    return true
  }

  function announce(): void {
    options.onProgress({ type: 'retry', attempt: 1, waitMs: 0, cause: phrase('models.findingRefused') })
  }

  const first = await answer([]).catch(ifRefused)
  if (!(first instanceof RequestRefused)) return first
  const knownKeys = new Set(keysOf(known))
  const groups = filterGroups(await suspectsOf(request, first), ({ key }) => !knownKeys.has(key))
  const suspects = groups.flat()
  if (!suspects.length) throw first

  async function tryForReal(guess: Part[], refusal: RequestRefused): Promise<Answer | undefined> {
    const reply = await answer(guess, refusal).catch(ifRefused)
    if (!(reply instanceof RequestRefused)) return reply
    // The notice also voids whatever a refused reply had streamed.
    announce()
    return undefined
  }

  // A refusal costs nothing and a probe that is accepted does, so the likeliest answers are tried for real. Unless the
  // refusal is plain, the first is the same request again, lest something be blamed for a passing fault.
  announce()
  const again = await tryForReal(
    first.about === 'images' ? suspects.filter(({ what }) => what.kind === 'image') : [],
    first,
  )
  if (again) return again

  const isFiltered = first.about === 'content'
  let probes = 0
  const chars = charsIn(suspects)
  let paidProbesLeft = Math.max(PAID.leastProbes, Math.floor(PAID.chars / chars))
  async function isAcceptedWithout(more: Part[], whole = request): Promise<boolean> {
    if (++probes > MAX_PROBES || paidProbesLeft === 0) return false
    const isAccepted = await probe(whole, more, isFiltered)
    if (isAccepted && whole === request) paidProbesLeft--
    return isAccepted
  }

  const isLongAndUnexplained = chars >= LONG_CHAT_CHARS && !first.about
  // A tool, a field or an instruction is refused without the chat too, and is found far more cheaply that way.
  const bare = withoutChat(request)
  if (isLongAndUnexplained && !(await isAcceptedWithout([], bare))) {
    const found = await leastToLeaveOut(outsideChat(groups), (more) => isAcceptedWithout(more, bare))
    const reply = found && (await tryForReal(found, first))
    if (reply) return reply
  }

  // A chat that is accepted without either half of it is only too long, and compaction loses less.
  const [older, newer] = isLongAndUnexplained ? halvesOf(suspects) : []
  if (older && newer && (await isAcceptedWithout(older)) && (await isAcceptedWithout(newer)))
    throw new ContextOverflow(first.message)

  const likeliest = await tryForReal(suspects.slice(0, 1), first)
  if (likeliest) return likeliest
  const needed = await leastToLeaveOut(groups, isAcceptedWithout)
  if (!needed) throw first
  return answer(needed, first)
}

/** A provider reports usage at the end of a reply, which a probe does not wait for. */
async function estimateUsage(backend: Backend, { system, tools, messages }: ModelRequest): Promise<Usage> {
  const inputTokens = messages.reduce(
    (sum, message) => sum + estimateTokens(textOf(message)) + imagesSentWith(message).length * IMAGE_TOKENS,
    estimateTokens(system + JSON.stringify(tools)),
  )
  const usage = { inputTokens, outputTokens: 0, cachedTokens: 0 }
  return { ...usage, cost: await backend.costOf?.(usage) }
}

const keysOf = (parts: Part[]): string[] => parts.map(({ key }) => key)

function ifRefused(error: unknown): RequestRefused {
  if (error instanceof RequestRefused) return error
  throw error
}
