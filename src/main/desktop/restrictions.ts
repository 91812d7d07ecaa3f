import { type Session, shell, type WebContents } from 'electron'
import { isOwnPage } from './page.ts'

export function restrictSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  session.setPermissionCheckHandler(() => false)
  // Elsewhere than on macOS, Chromium would download its dictionaries from Google.
  if (process.platform !== 'darwin') session.setSpellCheckerLanguages([])
}

/** The page never leaves the app. Web links open in the system's browser, and all others go nowhere. */
export function restrictNavigation(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (event.url !== contents.getURL() || !isOwnPage(event.url)) event.preventDefault()
  })
  contents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url)
    return { action: 'deny' }
  })
}
