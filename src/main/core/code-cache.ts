import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import Module from 'node:module'
import { basename, dirname, join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { Script } from 'node:vm'
import { crc32 } from 'node:zlib'

/** By file name: a checksum of its source, and V8's code for it. */
type Compiled = Map<string, { checksum: number; code: Buffer }>

interface Compiler {
  _compile(this: Module, source: string, file: string, ...rest: unknown[]): unknown
}

/** A script compiled here would not know where to import from. */
const IMPORTS = /[^\w.`'"]import\(/

/**
 * Loads the built files beside this one from the code that V8 compiled on an earlier run, and returns the function that
 * saves it. Node's own compile cache is written before a file has run, so it lacks the bodies of all its functions.
 * The cache is code, and so belongs in Prentice's home, which sandboxed commands cannot write.
 */
export function cacheCode(cacheFile: string): () => void {
  const compiled = read(cacheFile)
  const loaded = new Map<string, { checksum: number; script: Script }>()
  let isStale = false

  const compiler = Module.prototype as unknown as Compiler
  const compileAsUsual = compiler._compile
  compiler._compile = function (source, file, ...rest) {
    if (dirname(file) !== import.meta.dirname || IMPORTS.test(source))
      return compileAsUsual.call(this, source, file, ...rest)
    const checksum = crc32(source)
    const known = compiled.get(basename(file))
    const cachedData = known?.checksum === checksum ? known.code : undefined
    const script = new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, {
      filename: file,
      cachedData,
    })
    isStale ||= !cachedData || Boolean(script.cachedDataRejected)
    loaded.set(basename(file), { checksum, script })
    return script
      .runInThisContext()
      .call(this.exports, this.exports, this.require.bind(this), this, file, dirname(file))
  }

  return () => {
    if (!isStale) return
    for (const name of compiled.keys()) if (!existsSync(join(import.meta.dirname, name))) compiled.delete(name)
    for (const [name, { checksum, script }] of loaded) compiled.set(name, { checksum, code: script.createCachedData() })
    write(cacheFile, compiled)
  }
}

/** V8 trusts the code that it is given, so a damaged file must count as none. */
function read(file: string): Compiled {
  try {
    const bytes = readFileSync(file)
    const content = bytes.subarray(4)
    return bytes.readUInt32BE() === crc32(content) ? deserialize(content) : new Map()
  } catch {
    return new Map()
  }
}

function write(file: string, compiled: Compiled): void {
  const content = serialize(compiled)
  const checksum = Buffer.alloc(4)
  checksum.writeUInt32BE(crc32(content))
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([checksum, content]))
    renameSync(`${file}.${process.pid}`, file)
  } catch {
    // Without it, the next start is only slower.
  }
}
