import { z } from 'zod'
import type { FormField } from '../../../shared/contract/forms.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord } from '../../../shared/json.ts'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'

const MAX = { questions: 10, options: 20, chars: 2000 }

const text = z.string().trim().min(1).max(MAX.chars)
const optionSchema = z.preprocess(
  (option) => (isRecord(option) ? option : { label: String(option) }),
  z.object({ label: text, description: z.string().max(MAX.chars).optional() }),
)
// The shape of Claude Code's AskUserQuestion, in which skills write their questions out.
const questionSchema = z.object({
  question: text,
  options: z.array(optionSchema).max(MAX.options).optional(),
  multiSelect: z.boolean().optional(),
})

const UNANSWERED = {
  decline: 'The user skipped the question. Do not ask it again: use your own judgement, and say what you assumed.',
  cancel: 'Nobody is there to answer. Use your own judgement and say what you assumed, or end with the question.',
}

export const askUser: Tool = defineTool({
  name: 'ask_user',
  aliases: ['AskUserQuestion', 'AskQuestion', 'request_user_input', 'ask_followup_question'],
  impliedBy: /\bask_user\b/,
  description: 'Ask the user, and wait for the answers. They can always write their own, so add no "Other" option.',
  input: z.object({ questions: z.array(questionSchema).min(1).max(MAX.questions) }),
  // Models often leave the list out when they have one question.
  normalize: (args) => (args.questions ? args : { questions: [args] }),
  async run({ questions }, context) {
    const title = phrase(questions.length > 1 ? 'forms.titleSeveral' : 'forms.title')
    const fields = questions.map(fieldFor)
    const outcome = await context.askForm({ title, fields })
    context.signal.throwIfAborted()
    if (outcome.action !== 'accept') return { text: UNANSWERED[outcome.action] }
    const answers = fields.map(({ name, label }) => ({
      question: label,
      answer: [outcome.values[name] ?? []].flat().join('; '),
    }))
    const lines = answers.map(({ question, answer }) => `${question}\nThe user answered: ${answer || '(nothing)'}`)
    return { text: lines.join('\n\n'), card: { kind: 'answers', answers } }
  },
})

function fieldFor({ question, options = [], multiSelect }: z.infer<typeof questionSchema>, index: number): FormField {
  const field = { name: String(index), label: question }
  if (options.length === 0) return { ...field, kind: 'text' }
  const distinct = new Map(options.map(({ label, description }) => [label, { value: label, description }]))
  return { ...field, kind: 'choice', options: [...distinct.values()], multiple: multiSelect, other: true }
}
