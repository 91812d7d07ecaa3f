import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { projectRoot } from '../../scripts/run-script.ts'
import { writeFiles } from '../../src/testing/world.ts'

const FILES = {
  'package.json': JSON.stringify({ name: 'empty', type: 'module', main: 'main.js' }),
  'main.js': `import { app, BrowserWindow, Menu } from 'electron'
Menu.setApplicationMenu(null)
app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1200, height: 800, show: false, webPreferences: { spellcheck: false } })
  window.once('ready-to-show', () => window.show()).loadFile('dist/index.html')
})`,
  'index.html': '<!doctype html><div id="root"></div><script type="module" src="./page.js"></script>',
  'page.js': `import { createElement } from 'react'
import { createRoot } from 'react-dom/client'
createRoot(document.getElementById('root')).render(createElement('h1', null, 'Empty'))`,
}

/** Builds an Electron app whose window, of Prentice's size, shows one word with React. */
export async function buildEmptyApp(folder: string): Promise<string> {
  writeFiles(folder, FILES)
  symlinkSync(join(projectRoot, 'node_modules'), join(folder, 'node_modules'))
  await build({ root: folder, base: './', configFile: false, logLevel: 'error' })
  return folder
}
