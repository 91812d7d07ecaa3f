import type { ChoiceField, Form, FormAnswer, FormField, FormValue } from '../../shared/contract/forms.ts'
import { problemWith } from '../../shared/form-problems.ts'
import { isNo, isYes, printable, type Terminal } from '../terminal.ts'

/** Asks for each field in turn. Skipping one that is required, or all of them, declines the form. */
export async function askForm(terminal: Terminal, { title, message, fields }: Form): Promise<FormAnswer> {
  const { t, notice, say } = terminal
  notice(say(title), ['bold', 'cyan'])
  if (message) notice(message, 'reset')
  if (fields.length === 0) {
    return isYes(await terminal.ask(t('forms.cli.confirm'))) ? { action: 'accept', values: {} } : { action: 'decline' }
  }
  const given: [string, FormValue][] = []
  for (const field of fields) {
    const value = await askField(terminal, field)
    if (value !== undefined) given.push([field.name, value])
    else if (field.required) return { action: 'decline' }
  }
  return given.length > 0 ? { action: 'accept', values: Object.fromEntries(given) } : { action: 'decline' }
}

async function askField(terminal: Terminal, field: FormField): Promise<FormValue | undefined> {
  const { t, notice, say } = terminal
  notice(field.label, 'bold')
  if (field.description) notice(field.description)
  for (const [at, { value, label, description }] of field.kind === 'choice' ? field.options.entries() : []) {
    notice(`  ${at + 1}  ${label ?? value}${description ? `: ${description}` : ''}`, 'reset')
  }
  const hint =
    field.kind === 'choice'
      ? t(`forms.cli.${field.multiple ? 'several' : 'one'}${field.other ? 'OrOther' : ''}`)
      : t(`forms.cli.${field.kind}`)
  const prompt =
    field.default === undefined
      ? t('forms.cli.skips', { hint })
      : t('forms.cli.keeps', { hint, value: printable(String(field.default)) })
  for (;;) {
    const typed = await terminal.ask(prompt, { isSecret: field.kind === 'text' && field.isSecret })
    const value = typed ? valueOf(field, typed) : field.default
    const problem = value !== undefined && problemWith(field, value)
    if (!problem) return value
    notice(say(problem), 'yellow')
    // Enter, which is also the answer once input has ended, must not ask for ever.
    if (!typed) return undefined
  }
}

function valueOf(field: FormField, typed: string): FormValue {
  if (field.kind === 'text') return typed
  // A Chinese keyboard types full-width digits and commas.
  const plain = typed.normalize('NFKC')
  if (field.kind === 'number') return Number(plain)
  if (field.kind === 'boolean') return isYes(plain) || (isNo(plain) ? false : typed)
  const picked = (field.multiple ? plain.split(/[\s,、]+/).filter(Boolean) : [plain]).map((word) => pick(field, word))
  const values = picked.every((value) => value !== undefined) ? [...new Set(picked)] : [pick(field, typed) ?? typed]
  return field.multiple ? values : (values[0] ?? typed)
}

function pick({ options }: ChoiceField, word: string): string | undefined {
  const numbered = /^\d+$/.test(word) ? options[Number(word) - 1] : undefined
  return (numbered ?? options.find(({ value, label = value }) => label.toLowerCase() === word.toLowerCase()))?.value
}
