import { existsSync } from 'node:fs'
import { copyFile, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { app, clipboard, dialog, type OpenDialogOptions, shell } from 'electron'
import { desktopMethods } from '../../shared/contract/desktop.ts'
import type { Handlers, Methods } from '../../shared/contract/method.ts'
import { fail, type Outcome, outcomeOf } from '../../shared/errors.ts'
import { invoke } from '../core/invoke.ts'
import type { Desktop } from './desktop.ts'
import { setStartsAtLogin, startsAtLogin } from './login.ts'
import { notify } from './notifications.ts'
import type { Previews } from './previews/previews.ts'
import { isSafeToOpen } from './safe-to-open.ts'

const OPEN_FAILS_WITHIN_MS = 3000

export function callDesktop(
  desktop: Desktop,
  previews: Previews,
  name: string,
  input: unknown,
): Promise<Outcome<unknown>> {
  const domain = { methods: desktopMethods, handlers: createHandlers(desktop, previews) as Handlers<Methods> }
  return outcomeOf(() => invoke(domain, { domain: 'desktop', name, input, caller: { role: 'owner', via: 'window' } }))
}

/** Electron says nothing when a file is gone. */
function assertExists(path: string): void {
  if (!existsSync(path)) throw fail('not-found', 'common.errors.noSuchFile', { path })
}

function createHandlers(desktop: Desktop, previews: Previews): Handlers<typeof desktopMethods> {
  async function pick(options: OpenDialogOptions): Promise<string | undefined> {
    return (await dialog.showOpenDialog(desktop.show(), options)).filePaths[0]
  }

  async function pickSavePath({ name }: { name: string }): Promise<string | undefined> {
    const defaultPath = basename(name.replace(/[\\/:*?"<>|]/g, '-'))
    return (await dialog.showSaveDialog(desktop.show(), { defaultPath })).filePath || undefined
  }

  return {
    pickFolder: () => pick({ properties: ['openDirectory', 'createDirectory'] }),
    pickFile: ({ extensions }) =>
      pick({ properties: ['openFile'], filters: extensions && [{ name: extensions.join(', '), extensions }] }),
    pickSavePath,
    async saveText({ name, text }) {
      const path = await pickSavePath({ name })
      if (path) await writeFile(path, text)
      return path
    },
    async saveCopy({ path }) {
      assertExists(path)
      const copy = await pickSavePath({ name: basename(path) })
      if (copy) await copyFile(path, copy)
      return copy
    },
    async open({ path }) {
      assertExists(path)
      if (!(await isSafeToOpen(path))) {
        shell.showItemInFolder(path)
        return 'revealed'
      }
      // On Linux this never settles when it works, and Electron would then fail the call as unanswered.
      const problem = await Promise.race([shell.openPath(path), sleep(OPEN_FAILS_WITHIN_MS, '')])
      if (problem) throw new Error(problem)
      return 'opened'
    },
    reveal({ path }) {
      assertExists(path)
      shell.showItemInFolder(path)
    },
    copy: ({ text }) => clipboard.writeText(text),
    notify: (notice) => notify(desktop, notice),
    startsAtLogin,
    setStartsAtLogin: ({ on }) => setStartsAtLogin(on),
    pageUrl: previews.pages.urlOf,
    pageStatus: ({ url }) => previews.pages.statusOf(url),
    drawDiagram: previews.drawDiagram,
    restart() {
      app.relaunch()
      app.quit()
    },
  }
}
