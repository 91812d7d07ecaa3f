#!/usr/bin/env node
// Plain JavaScript with no static imports of ours, so that an old Node gets as far as the message.
const [major, minor] = process.versions.node.split('.').map(Number)

async function runOnNewerNode() {
  const [{ spawnSync }, { fileURLToPath }] = await Promise.all([import('child_process'), import('url')])
  // A checkout brings its own Node.
  const ownNode = new URL(`../node_modules/node/bin/node${process.platform === 'win32' ? '.exe' : ''}`, import.meta.url)
  // Ctrl-C reaches the child by itself, and may only stop a turn there.
  process.on('SIGINT', () => {})
  const { status, error } = spawnSync(fileURLToPath(ownNode), process.argv.slice(1), { stdio: 'inherit' })
  if (error) console.error(`Prentice needs Node 22.15 or later, and this is Node ${process.versions.node}.`)
  process.exitCode = status === null ? 1 : status
}

if (major > 22 || (major === 22 && minor >= 15)) {
  process.getBuiltinModule('node:module').enableCompileCache()
  void import('../out/main/cli.js')
} else {
  void runOnNewerNode()
}
