import { type ReactNode, useId, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { translator } from '../lib/language.ts'
import { reveal } from '../lib/reveal.ts'
import { type Action, useAction } from '../lib/use-action.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { openDialog } from './dialogs.tsx'
import styles from './inputs.module.css'
import { Field, TextArea, TextInput } from './inputs.tsx'
import { Stack } from './layout.tsx'
import { FailureBanner } from './status.tsx'

interface Question<Value> {
  title: string
  size?: 'small' | 'medium'
  body: ReactNode
  /** The buttons after Cancel, the main one last. */
  choices: { label: string; value: Value; variant?: 'primary' | 'danger' }[]
}

/** Resolves with the value of the choice, or with nothing if it is cancelled. The focus starts on Cancel. */
export function askChoice<Value>(question: Question<Value>): Promise<Value | undefined> {
  return openDialog<Value | undefined>((close) => <ChoiceDialog {...question} close={close} />)
}

function ChoiceDialog<Value>({
  body,
  choices,
  close,
  ...dialog
}: Question<Value> & { close(value?: Value): void }): ReactNode {
  const { t } = useTranslation()
  const cancel = useRef<HTMLButtonElement>(null)
  const footer = (
    <>
      <Button ref={cancel} onClick={() => close()}>
        {t('common.cancel')}
      </Button>
      {choices.map(({ label, value, variant }) => (
        <Button key={label} variant={variant} onClick={() => close(value)}>
          {label}
        </Button>
      ))}
    </>
  )
  return (
    <Dialog {...dialog} footer={footer} initialFocus={cancel} onClose={() => close()}>
      {body}
    </Dialog>
  )
}

interface Confirmation {
  title: string
  body: ReactNode
  action: string
  danger?: boolean
}

/** Asks before something drastic. */
export async function confirm({ title, body, action, danger }: Confirmation): Promise<boolean> {
  const variant = danger ? 'danger' : 'primary'
  return (await askChoice({ title, body, choices: [{ label: action, value: true, variant }] })) ?? false
}

/** Asks before what was typed is thrown away. */
export function confirmDiscard(): Promise<boolean> {
  const { t } = translator
  return confirm({
    title: t('shell.discardTitle'),
    body: t('shell.discardBody'),
    action: t('common.discard'),
    danger: true,
  })
}

/** Asks before something is removed for good. */
export function confirmRemoval(name: string, body: string): Promise<boolean> {
  const { t } = translator
  return confirm({ title: t('shell.removeTitle', { name }), body, action: t('common.remove'), danger: true })
}

interface FormDialogProps {
  title: string
  size?: 'small' | 'medium'
  /** Runs `submit`. Its progress and failure are shown. */
  action: Action
  submitLabel: string
  canSubmit: boolean
  /** Whether closing would lose enough writing to ask first. */
  hasEdits?: boolean
  submit(): Promise<unknown>
  onClose(): void
  children: ReactNode
}

/** A dialog of fields, with the focus in the first. Enter submits it. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, size, action, submitLabel, canSubmit, hasEdits, submit, onClose, children } = props
  const { t } = useTranslation()
  const form = useId()
  async function leave(): Promise<void> {
    if (!hasEdits || (await confirmDiscard())) onClose()
  }
  const footer = (
    <>
      <Button onClick={leave}>{t('common.cancel')}</Button>
      <Button variant="primary" type="submit" form={form} busy={action.busy} disabled={!canSubmit}>
        {submitLabel}
      </Button>
    </>
  )
  return (
    <Dialog title={title} size={size} footer={footer} onClose={leave}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          void action.run(submit)
        }}
      >
        <Stack>{children}</Stack>
      </form>
      {action.failure && (
        <div ref={reveal}>
          <FailureBanner failure={action.failure} />
        </div>
      )}
    </Dialog>
  )
}

interface TextRequest {
  title: string
  label: string
  hint?: string
  initial?: string
  placeholder?: string
  /** `secret` is masked; `code` has many lines. */
  kind?: 'line' | 'secret' | 'code'
  action: string
  /** If this fails, the dialog stays open and shows why. */
  submit(text: string): Promise<unknown>
}

/** Asks for one piece of text, such as a name. */
export function askText(request: TextRequest): Promise<void> {
  return openDialog((close) => <TextDialog {...request} close={close} />)
}

function TextDialog({ close, ...request }: TextRequest & { close(): void }): ReactNode {
  const { title, label, hint, initial = '', placeholder, kind = 'line', submit } = request
  const [text, setText] = useState(initial)
  const action = useAction()
  const field = {
    value: text,
    placeholder,
    onChange: (event: { target: { value: string } }) => setText(event.target.value),
  }
  return (
    <FormDialog
      title={title}
      size={kind === 'code' ? 'medium' : 'small'}
      action={action}
      submitLabel={request.action}
      canSubmit={text.trim() !== ''}
      hasEdits={kind === 'code' && text !== initial}
      submit={() => submit(text.trim()).then(() => close())}
      onClose={close}
    >
      <Field label={label} hint={hint}>
        {kind === 'code' ? (
          <TextArea {...field} className={styles.code} spellCheck={false} />
        ) : (
          <TextInput
            {...field}
            type={kind === 'secret' ? 'password' : 'text'}
            onFocus={(event) => event.target.select()}
          />
        )}
      </Field>
    </FormDialog>
  )
}
