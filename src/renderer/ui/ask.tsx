import { type ReactNode, useId, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { useAction } from '../lib/use-action.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { openDialog } from './dialogs.tsx'
import styles from './inputs.module.css'
import { Field, TextArea, TextInput } from './inputs.tsx'
import { FailureBanner } from './status.tsx'

interface Confirmation {
  title: string
  body: ReactNode
  action: string
  danger?: boolean
}

/** Asks before something drastic. The focus starts on Cancel. */
export function confirm(confirmation: Confirmation): Promise<boolean> {
  return openDialog<boolean>((close) => <ConfirmDialog {...confirmation} close={close} />)
}

function ConfirmDialog({
  title,
  body,
  action,
  danger,
  close,
}: Confirmation & { close(yes: boolean): void }): ReactNode {
  const { t } = useTranslation()
  const footer = (
    <>
      <Button onClick={() => close(false)}>{t('common.cancel')}</Button>
      <Button variant={danger ? 'danger' : 'primary'} onClick={() => close(true)}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog title={title} footer={footer} onClose={() => close(false)}>
      {body}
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

function TextDialog({
  title,
  label,
  hint,
  initial = '',
  placeholder,
  kind = 'line',
  action,
  submit,
  close,
}: TextRequest & { close(): void }): ReactNode {
  const { t } = useTranslation()
  const form = useId()
  const input = useRef<HTMLInputElement & HTMLTextAreaElement>(null)
  const [text, setText] = useState(initial)
  const { run, busy, failure } = useAction()
  const field = {
    ref: input,
    value: text,
    placeholder,
    onChange: (event: { target: { value: string } }) => setText(event.target.value),
  }
  const footer = (
    <>
      <Button onClick={() => close()}>{t('common.cancel')}</Button>
      <Button variant="primary" type="submit" form={form} busy={busy} disabled={!text.trim()}>
        {action}
      </Button>
    </>
  )
  return (
    <Dialog
      title={title}
      size={kind === 'code' ? 'medium' : 'small'}
      footer={footer}
      initialFocus={input}
      onClose={() => close()}
    >
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          void run(() => submit(text.trim()).then(() => close()))
        }}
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
      </form>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
