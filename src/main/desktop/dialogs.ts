import { app, dialog } from 'electron'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { inOwnersLanguage } from '../text/in-owners-language.ts'
import type { Desktop } from './desktop.ts'
import { systemLanguage, TEXT } from './text.ts'

/** The window can do nothing without the core, so the choice is to start again or to quit. */
export async function offerRestart(desktop: Desktop, language: Language, exitCode: number): Promise<void> {
  const { message, detail, restart, quit } = TEXT[language].coreCrash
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

/** Where user namespaces are restricted, an AppImage's launcher turns Chromium's sandbox off without a word. */
export async function maySkipSandbox(language: Language): Promise<boolean> {
  const { message, detail, quit, go } = TEXT[language].noSandbox
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message,
    detail,
    buttons: [quit, go],
    cancelId: 0,
  })
  return response === 1
}

/** For a failure that comes before there can be a window. */
export async function explainAndQuit(failure: Phrase): Promise<void> {
  await app.whenReady()
  await dialog.showMessageBox({ type: 'error', message: await inOwnersLanguage({ language: systemLanguage }, failure) })
  app.quit()
}
