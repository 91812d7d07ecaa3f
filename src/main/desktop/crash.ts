import { app, dialog } from 'electron'
import { shell as en } from '../../shared/i18n/en/shell.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { shell as zh } from '../../shared/i18n/zh/shell.ts'
import type { Desktop } from './desktop.ts'

interface Crash {
  exitCode: number
  language: Language | undefined
}

/** The window can do nothing without the core, so the choice is to start again or to quit. */
export async function offerRestart(desktop: Desktop, { exitCode, language = 'en' }: Crash): Promise<void> {
  const { message, detail, restart, quit } = { en, zh }[language].coreCrash
  const { response } = await dialog.showMessageBox(desktop.show(), {
    type: 'error',
    message,
    detail: detail.replace('{{exitCode}}', String(exitCode)),
    buttons: [restart, quit],
    cancelId: 1,
  })
  if (response === 0) app.relaunch()
  app.quit()
}
