import { app } from 'electron'
import { shell as en } from '../../shared/i18n/en/shell.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { shell as zh } from '../../shared/i18n/zh/shell.ts'

/** For native menus and dialogs. They have no plurals, which spares the main process a translator. */
export const TEXT = { en, zh }

export const systemLanguage = (): Language => (app.getLocale().startsWith('zh') ? 'zh' : 'en')
