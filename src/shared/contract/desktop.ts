import { z } from 'zod'
import type { CommandId } from '../commands.ts'
import type { Outcome } from '../errors.ts'
import type { Language } from '../i18n/translator.ts'
import { MAX_DIAGRAM_CHARS } from '../previews.ts'
import type { AppEvent } from './index.ts'
import { method } from './method.ts'

const path = z.object({ path: z.string().min(1) })

/** What only the window can ask for. Pickers reply with nothing when cancelled. */
export const desktopMethods = {
  pickFolder: method(() => z.void()).returns<string | undefined>(),
  pickFile: method(() => z.object({ extensions: z.array(z.string()).optional() })).returns<string | undefined>(),
  pickSavePath: method(() => z.object({ name: z.string() })).returns<string | undefined>(),
  /** Asks where to save the text, and writes it there. */
  saveText: method(() => z.object({ name: z.string(), text: z.string() })).returns<string | undefined>(),
  /** Asks where to save a copy of the file, and writes it there. */
  saveCopy: method(() => path).returns<string | undefined>(),
  /** Opens a document or a folder. Anything that might run is shown in its folder instead. */
  open: method(() => path).returns<'opened' | 'revealed'>(),
  reveal: method(() => path).returns<void>(),
  copy: method(() => z.object({ text: z.string() })).returns<void>(),
  /** A system notification, which opens the chat when clicked. */
  notify: method(() => z.object({ title: z.string(), body: z.string(), chatId: z.string() })).returns<void>(),
  /** The address at which a chat's web page is shown in isolation. */
  pageUrl: method(() => path.extend({ chatId: z.string(), runsScripts: z.boolean() })).returns<string>(),
  pageStatus: method(() => z.object({ url: z.url() })).returns<PageStatus>(),
  /** A Mermaid diagram as SVG. */
  drawDiagram: method(() =>
    z.object({ source: z.string().max(MAX_DIAGRAM_CHARS), dark: z.boolean() }),
  ).returns<string>(),
  startsAtLogin: method(() => z.void()).returns<boolean>(),
  setStartsAtLogin: method(() => z.object({ on: z.boolean() })).returns<void>(),
  restart: method(() => z.void()).returns<void>(),
}

export interface PageStatus {
  /** A file that the page has loaded has changed since this was last asked. */
  hasChanged: boolean
  /** It has scripts, and is shown without them. */
  hasHeldScripts: boolean
}

export interface Appearance {
  language: Language
  theme: 'system' | 'light' | 'dark'
}

export interface DesktopEvents {
  'desktop.command': CommandId
  'desktop.openChat': { chatId: string }
  'desktop.language': Language
}

export type WindowEvent =
  AppEvent | { [Type in keyof DesktopEvents]: { type: Type; payload: DesktopEvents[Type] } }[keyof DesktopEvents]

/** All that the preload script gives the page. */
export interface Bridge {
  platform: string
  /** The language at the time that the window opened. */
  language: Language
  call(domain: string, name: string, input: unknown): Promise<Outcome<unknown>>
  /** Says that the page listens, so that what waited for a new window can be sent. */
  ready(): void
  onEvent(listener: (event: WindowEvent) => void): () => void
  /** Where a dropped file is on disk. */
  pathOf(file: File): string
}
