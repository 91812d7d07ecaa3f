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

interface Wish {
  kind: Expectation
  expected: string
}

export const wishesOf = (expect: Check['expect']): Wish[] =>
  EXPECTATIONS.flatMap((kind) => (expect[kind] ?? []).map((expected) => ({ kind, expected })))

export function expectOf(wishes: Wish[]): Check['expect'] {
  const filled = wishes.filter(({ expected }) => expected.trim())
  return Object.fromEntries(
    Map.groupBy(filled, ({ kind }) => kind)
      .entries()
      .map(([kind, same]) => [kind, same.map(({ expected }) => expected)]),
  )
}

export const BLANK_WISH: Wish = { kind: 'judge', expected: '' }

interface ExpectationFieldsProps {
  agentId: string
  wishes: Wish[]
  onChange(wishes: Wish[]): void
  firstField?: Ref<HTMLTextAreaElement>
}

/** What a good reply does, a line for each thing. */
export function ExpectationFields({ agentId, wishes, onChange, firstField }: ExpectationFieldsProps): ReactNode {
  const { t } = useTranslation()
  const options = EXPECTATIONS.map((value) => ({ value, label: t(`evidence.wish.${value}`) }))
  return (
    <fieldset className={styles.wishes}>
      <legend>{t('evidence.wish.legend')}</legend>
      {wishes.map((wish, index) => {
        const change = (part: Partial<Wish>): void => onChange(wishes.with(index, { ...wish, ...part }))
        const field = {
          'aria-label': t(`evidence.wish.${wish.kind}`),
          placeholder: t(`evidence.wish.examples.${wish.kind}`),
          value: wish.expected,
        }
        return (
          <Row key={index} gap={6}>
            <Select
              label={t('evidence.wish.kind')}
              value={wish.kind}
              options={options}
              onChange={(kind) => change({ kind })}
            />
            {wish.kind === 'selects_skill' ? (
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
              disabled={wishes.length === 1}
              onClick={() => onChange(wishes.toSpliced(index, 1))}
            />
          </Row>
        )
      })}
      <Row>
        <Button
          small
          variant="quiet"
          icon={Plus}
          onClick={() => onChange([...wishes, { kind: 'contains', expected: '' }])}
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
