import { Plus, X } from 'lucide-react'
import { type ReactNode, type Ref, useId } from 'react'
import { useTranslation } from 'react-i18next'
import { type Check, type Expectation } from '../../shared/contract/evidence.ts'
import { EXPECTATIONS } from '../../shared/contract/names.ts'
import { api } from '../lib/api.ts'
import { useQuery } from '../lib/use-query.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Select, TextArea, TextInput } from '../ui/inputs.tsx'
import { Row } from '../ui/layout.tsx'
import styles from './evidence.module.css'

/** One line of a check's `expect`, as the form edits it. */
interface Assertion {
  kind: Expectation
  expected: string
}

export const assertionsOf = (expect: Check['expect']): Assertion[] =>
  EXPECTATIONS.flatMap((kind) => (expect[kind] ?? []).map((expected) => ({ kind, expected })))

export function expectOf(assertions: Assertion[]): Check['expect'] {
  const filled = assertions.filter(({ expected }) => expected.trim())
  return Object.fromEntries(
    Map.groupBy(filled, ({ kind }) => kind)
      .entries()
      .map(([kind, same]) => [kind, same.map(({ expected }) => expected)]),
  )
}

export const BLANK_ASSERTION: Assertion = { kind: 'judge', expected: '' }

interface ExpectationFieldsProps {
  agentId: string
  assertions: Assertion[]
  onChange(assertions: Assertion[]): void
  firstField?: Ref<HTMLTextAreaElement>
}

/** What a good reply does, a line for each thing. */
export function ExpectationFields({ agentId, assertions, onChange, firstField }: ExpectationFieldsProps): ReactNode {
  const { t } = useTranslation()
  const options = EXPECTATIONS.map((value) => ({ value, label: t(`evidence.wish.${value}`) }))
  return (
    <fieldset className={styles.assertions}>
      <legend>{t('evidence.wish.legend')}</legend>
      {assertions.map((assertion, index) => {
        const change = (part: Partial<Assertion>): void => onChange(assertions.with(index, { ...assertion, ...part }))
        const field = {
          'aria-label': t(`evidence.wish.${assertion.kind}`),
          placeholder: t(`evidence.wish.examples.${assertion.kind}`),
          value: assertion.expected,
        }
        return (
          <Row key={index} gap={6}>
            <Select
              label={t('evidence.wish.kind')}
              value={assertion.kind}
              options={options}
              onChange={(kind) => change({ kind })}
            />
            {assertion.kind === 'selects_skill' ? (
              <SkillField {...field} agentId={agentId} onChange={(expected) => change({ expected })} />
            ) : (
              <TextArea
                {...field}
                ref={index === 0 ? firstField : undefined}
                rows={1}
                onChange={(event) => change({ expected: event.target.value })}
              />
            )}
            <IconButton
              icon={X}
              label={t('common.remove')}
              disabled={assertions.length === 1}
              onClick={() => onChange(assertions.toSpliced(index, 1))}
            />
          </Row>
        )
      })}
      <Row>
        <Button
          small
          variant="quiet"
          icon={Plus}
          onClick={() => onChange([...assertions, { kind: 'contains', expected: '' }])}
        >
          {t('evidence.wish.add')}
        </Button>
      </Row>
    </fieldset>
  )
}

function SkillField({
  agentId,
  onChange,
  ...field
}: {
  agentId: string
  value: string
  onChange(name: string): void
}): ReactNode {
  const list = useId()
  const { data: skills = [] } = useQuery(api.skills.complete, { agentId, text: field.value })
  return (
    <>
      <TextInput {...field} list={list} onChange={(event) => onChange(event.target.value)} />
      <datalist id={list}>
        {skills.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  )
}
