#!/usr/bin/env node
// Plain JavaScript, so that an old Node gets as far as the message.
const [major, minor] = process.versions.node.split('.').map(Number)

if (major > 22 || (major === 22 && minor >= 15)) {
  require('../out/main/cli.cjs')
} else {
  // A checkout brings its own Node.
  const ownNode = `${__dirname}/../node_modules/node/bin/node${process.platform === 'win32' ? '.exe' : ''}`
  // Ctrl-C reaches the child by itself, and may only stop a turn there.
  process.on('SIGINT', () => {})
  const { status, error } = require('child_process').spawnSync(ownNode, process.argv.slice(1), { stdio: 'inherit' })
  if (error) console.error(`Prentice needs Node 22.15 or later, and this is Node ${process.versions.node}.`)
  process.exitCode = status === null ? 1 : status
}
