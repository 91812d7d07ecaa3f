interface Command {
  menu: 'file' | 'edit' | 'view' | 'chat'
  /** In Electron's accelerator notation. */
  shortcut?: string
}

/**
 * Feeds the native menu, the palette and the keyboard. Labels are `shell.commands.<id>`. In the palette, a command
 * stands for the slash command of its name.
 */
export const COMMANDS = {
  newChat: { menu: 'file', shortcut: 'CmdOrCtrl+N' },
  newSkill: { menu: 'file' },
  installSkill: { menu: 'file' },
  showSettings: { menu: 'file', shortcut: 'CmdOrCtrl+,' },
  find: { menu: 'edit', shortcut: 'CmdOrCtrl+F' },
  palette: { menu: 'view', shortcut: 'CmdOrCtrl+K' },
  showChats: { menu: 'view', shortcut: 'CmdOrCtrl+1' },
  showSkills: { menu: 'view', shortcut: 'CmdOrCtrl+2' },
  showAgent: { menu: 'view', shortcut: 'CmdOrCtrl+3' },
  showRoutines: { menu: 'view', shortcut: 'CmdOrCtrl+4' },
  toggleList: { menu: 'view', shortcut: 'CmdOrCtrl+B' },
  closePreview: { menu: 'view' },
  focusComposer: { menu: 'chat', shortcut: 'CmdOrCtrl+L' },
  stop: { menu: 'chat', shortcut: 'CmdOrCtrl+.' },
  chooseFolder: { menu: 'chat', shortcut: 'CmdOrCtrl+O' },
  compact: { menu: 'chat' },
  learn: { menu: 'chat' },
  exportChat: { menu: 'chat' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof COMMANDS

export const COMMAND_LIST = Object.entries(COMMANDS).map(([id, command]): Command & { id: CommandId } => ({
  id: id as CommandId,
  ...command,
}))
