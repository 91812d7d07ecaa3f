import { app, type ContextMenuParams, Menu, type MenuItemConstructorOptions } from 'electron'
import { COMMAND_LIST } from '../../shared/commands.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import type { Desktop } from './desktop.ts'
import { TEXT } from './text.ts'

type Item = MenuItemConstructorOptions

const SEPARATOR: Item = { type: 'separator' }

function roles(language: Language, ...names: (keyof typeof TEXT.en.roles)[]): Item[] {
  return names.map((role) => ({ role, label: TEXT[language].roles[role] }))
}

export function installMenus(desktop: Desktop, language: Language): void {
  const { menus, commands } = TEXT[language]
  const isMac = process.platform === 'darwin'
  const commandsOf = (menu: string): Item[] =>
    COMMAND_LIST.filter((command) => command.menu === menu).map(({ id, shortcut }) => ({
      id,
      label: commands[id],
      accelerator: shortcut,
      click: () => desktop.showWith({ type: 'desktop.command', payload: id }),
    }))

  const template: Item[] = [
    { label: menus.file, submenu: [...commandsOf('file'), SEPARATOR, ...roles(language, isMac ? 'close' : 'quit')] },
    {
      label: menus.edit,
      submenu: [
        ...roles(language, 'undo', 'redo'),
        SEPARATOR,
        ...roles(language, 'cut', 'copy', 'paste', 'selectAll'),
        SEPARATOR,
        ...commandsOf('edit'),
      ],
    },
    {
      label: menus.view,
      submenu: [
        ...commandsOf('view'),
        SEPARATOR,
        ...roles(language, 'resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        { role: 'toggleDevTools', visible: !app.isPackaged },
      ],
    },
    { label: menus.chat, submenu: commandsOf('chat') },
  ]
  const macTemplate: Item[] = [{ role: 'appMenu' }, ...template, { role: 'windowMenu', label: menus.window }]
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? macTemplate : template))
}

export function showContextMenu({ isEditable, selectionText }: ContextMenuParams, language: Language): void {
  if (isEditable) Menu.buildFromTemplate(roles(language, 'cut', 'copy', 'paste', 'selectAll')).popup()
  else if (selectionText) Menu.buildFromTemplate(roles(language, 'copy')).popup()
}
