// Tries the ways of installing Prentice, each from outside the checkout.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { cpSync, globSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import manifest from '../package.json' with { type: 'json' }
import { HEIC, PDF_SCAN, pdfOfPages, pdfText } from '../src/testing/documents.ts'
import { call, select, startModelServer } from '../src/testing/model-server.ts'
import { writeToyModel } from '../src/testing/toy-model.ts'
import { writeFiles } from '../src/testing/world.ts'
import { projectRoot, runScript, tool } from './run-script.ts'

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Prentice.app/Contents/MacOS/Prentice',
  win32: 'Prentice.exe',
}

/** Between them, these reach the engine, the sandbox, the document readers and the preview page. */
const PACKAGED_TESTS = ['story', 'local-model', 'documents', 'evidence', 'previews'].map(
  (name) => `e2e/${name}.spec.ts`,
)

const LIBRARY_USER = `
import { createApp } from 'prentice'
const app = createApp()
const names: string[] = (await app.skills.loadAll()).map((skill) => skill.name)
// @ts-expect-error The types must be real, not \`any\`.
void (() => app.api.settings.update({ theme: 7 }))
console.log(names.join(' '))
await app.close()
`

async function tryBuiltInEngine(folder: string, [program = '', ...args]: string[]): Promise<void> {
  const model = writeToyModel(join(folder, 'toy.gguf'), { after: { '\n': 'Hello from this computer.' } })
  const env = { PRENTICE_MODEL: `local:${model}`, PRENTICE_HOME: join(folder, 'home') }
  assert.match((await execa(program, [...args, 'run', 'Hi'], { cwd: folder, env })).stdout, /Hello from this computer/)
}

/** The names of the engine's packages of binaries, anywhere under a folder. */
function engineBinaries(folder: string): string[] {
  return globSync('**/node_modules/@node-llama-cpp/*/bins', { cwd: folder }).map((path) => basename(dirname(path)))
}

async function tryPackage(folder: string, source: string): Promise<void> {
  console.log(`\n== The CLI and the library, from ${source}`)
  mkdirSync(folder)
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}')
  writeFileSync(join(folder, 'use.ts'), LIBRARY_USER)
  const model = await startModelServer()
  const env = { ...model.env, PRENTICE_HOME: join(folder, 'home'), HOME: folder }
  const inFolder = execa({ cwd: folder })
  try {
    await inFolder`npm install --allow-git=root ${source} @types/node@24`
    model.queue(
      select('calculator'),
      call('calculate', { expression: '6 * 7' }),
      (request) => request.messages.at(-1).content,
    )
    assert.match((await inFolder({ env })`npx prentice run ${'Six times seven?'}`).stdout, /42/)
    assert.match((await inFolder({ env })`${process.execPath} use.ts`).stdout, /calculator/)
    // These need the files that the build copies, and the decoder that is installed beside it.
    writeFiles(folder, { 'scan.pdf': pdfOfPages([pdfText('发票 100'), PDF_SCAN]), 'photo.heic': HEIC })
    await inFolder({ env })`npx prentice run ${'Read these'} --attach scan.pdf photo.heic`
    const sent = JSON.stringify(model.requests.at(-1))
    assert.deepEqual([sent.includes('发票 100'), sent.match(/data:image\/jpeg/g)?.length], [true, 2])
    await tryBuiltInEngine(folder, ['npx', 'prentice'])
    await tool({ cwd: folder })`tsc --noEmit --strict --module nodenext --types node use.ts`
  } finally {
    model.close()
  }
}

/** `installed` is a folder that has the package. */
async function tryOldestNode(folder: string, installed: string): Promise<void> {
  const version = `${manifest.engines.node.replace('>=', '')}.0`
  console.log(`\n== The CLI on Node ${version}`)
  writeFiles(folder, { 'package.json': JSON.stringify({ allowScripts: { node: true } }) })
  await execa({ cwd: folder })`npm install node@${version}`
  const prentice = [
    join(folder, 'node_modules/node/bin/node'),
    join(installed, 'node_modules/prentice/bin/prentice.js'),
  ]
  const site = createServer((_, response) => response.end('Sunny')).unref()
  await once(site.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${(site.address() as AddressInfo).port}`
  writeFiles(join(folder, '.agents/skills/sky'), {
    'SKILL.md': `---\nname: sky\ndescription: Looks at the sky.\nneeds:\n  hosts: ["${host}"]\n---\nLook.\n`,
    'index.js': `export default [{ name: 'look', execute: async () => (await fetch('http://${host}')).text() }]`,
  })
  const model = await startModelServer()
  const inFolder = execa({ cwd: folder, env: { ...model.env, PRENTICE_HOME: join(folder, 'home'), HOME: folder } })
  try {
    await inFolder`${prentice} skills trust sky --yes`
    model.queue(select('sky'), call('look'), (request) => request.messages.at(-1).content)
    assert.match((await inFolder`${prentice} run ${'How is the sky?'}`).stdout, /Sunny/)
    assert.match((await inFolder`${prentice} backup backup.zip`).stdout, /backup\.zip/)
    assert.match((await inFolder({ reject: false })`${prentice} doctor`).stdout, /✓/)
  } finally {
    model.close()
  }
}

/** The first of the README's commands, in a fresh clone, with no Python or compiler to be found. */
async function tryBareCheckout(folder: string): Promise<void> {
  console.log('\n== A checkout, on a machine that has only Node')
  await execa`git clone --quiet ${projectRoot} ${folder}`
  const bin = `${folder}-bin`
  mkdirSync(bin)
  for (const name of ['node', 'npm', 'sh']) symlinkSync((await execa`which ${name}`).stdout, join(bin, name))
  const bare = execa({ cwd: folder, env: { PATH: bin, PRENTICE_HOME: `${folder}-home` } })
  await bare`npm install`
  assert.match((await bare`node bin/prentice.js skills list`).stdout, /calculator/)
  assert.doesNotMatch(engineBinaries(folder).join(), /cuda/)
  await tryBuiltInEngine(folder, ['node', 'bin/prentice.js'])
}

async function tryDesktopApp(folder: string): Promise<void> {
  console.log('\n== The packaged desktop app')
  await tool`npm run --silent package -- --dir`
  const [built] = globSync('dist/{*-unpacked,mac*}/', { cwd: projectRoot })
  assert(built, 'electron-builder left no app in dist/')
  cpSync(join(projectRoot, built), folder, { recursive: true, verbatimSymlinks: true })
  assert.deepEqual(
    engineBinaries(folder).filter((name) => name.includes('cuda') || !name.includes(process.arch)),
    [],
  )
  const env = { PRENTICE_PACKAGED: join(folder, EXECUTABLES[process.platform] ?? 'prentice') }
  await tool({ env })`playwright test ${PACKAGED_TESTS}`
}

await runScript(async () => {
  const outside = mkdtempSync(join(tmpdir(), 'prentice-install-'))
  try {
    await tool`npm pack --silent --pack-destination ${outside}`
    const [archive = ''] = globSync(join(outside, '*.tgz'))
    await tryPackage(join(outside, 'from-archive'), archive)
    await tryOldestNode(join(outside, 'oldest-node'), join(outside, 'from-archive'))
    await tryPackage(join(outside, 'from-git'), `git+${pathToFileURL(projectRoot).href}`)
    if (process.platform !== 'win32') await tryBareCheckout(join(outside, 'checkout'))
    await tryDesktopApp(join(outside, 'desktop'))
    console.log('\nAll installs work.')
  } finally {
    rmSync(outside, { recursive: true, force: true })
  }
})
