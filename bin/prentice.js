#!/usr/bin/env node
// Plain JavaScript, so that an old Node gets as far as the message.
const [major, minor] = process.versions.node.split('.').map(Number)

if (major > 22 || (major === 22 && minor >= 15)) require('../out/main/cli.cjs')
else runOnOwnNode()

/** A checkout brings its own Node. This process stands in for that one: it passes signals on, and ends as it does. */
function runOnOwnNode() {
  const isWindows = process.platform === 'win32'
  const ownNode = `${__dirname}/../node_modules/node/bin/node${isWindows ? '.exe' : ''}`
  const child = require('child_process').spawn(ownNode, process.argv.slice(1), { stdio: 'inherit' })
  // A terminal sends Ctrl-C and its hang-up to the child itself, and a second signal would end it before it has saved.
  const hasTerminal = isWindows || [0, 1, 2].some(require('tty').isatty)
  for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => hasTerminal || child.kill(signal))
  process.on('SIGTERM', () => child.kill('SIGTERM'))

  child.on('error', () => {
    console.error(`Prentice needs Node 22.15 or later, and this is Node ${process.versions.node}.`)
    process.exit(1)
  })
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code)
    process.removeAllListeners(signal)
    process.exitCode = 1
    process.kill(process.pid, signal)
  })
}
