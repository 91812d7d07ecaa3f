import { createRoot } from 'react-dom/client'
import { I18nextProvider } from 'react-i18next'
import './ui/theme.css'
import { followLanguage, translator } from './lib/language.ts'
import { restCaretWhenIdle } from './lib/resting-caret.ts'
import { Shell } from './shell/shell.tsx'

restCaretWhenIdle()
await followLanguage()

createRoot(document.getElementById('root') as HTMLElement).render(
  <I18nextProvider i18n={translator}>
    <Shell />
  </I18nextProvider>,
)
