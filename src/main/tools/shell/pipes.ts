import { execFile } from 'node:child_process'
import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

export interface OutputPipes {
  /** The descriptors that become the child's stdout and stderr. */
  ends: number[]
  stdout: Socket
  stderr: Socket
  /** Call once the child has its own copies, or the streams never end. */
  closeEnds(): void
}

/**
 * What Node calls a pipe is a socket, which Linux cannot open by name, so `echo x > /dev/stderr` fails. These are real
 * pipes. There are none on other systems, nor when the disk is full: a command must still be able to make room.
 */
export async function openOutputPipes(): Promise<OutputPipes | undefined> {
  if (process.platform !== 'linux') return undefined
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), 'prentice-pipes-'))
    const [out, err] = [join(folder, 'out'), join(folder, 'err')]
    await promisify(execFile)('mkfifo', [out, err], { cwd: '/', env: { PATH: '/usr/bin:/bin' } })
    const reader = (path: string): Socket =>
      new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false })
    const [stdout, stderr] = [reader(out), reader(err)]
    const ends = [out, err].map((path) => openSync(path, constants.O_WRONLY))
    return { ends, stdout, stderr, closeEnds: () => ends.forEach((fd) => closeSync(fd)) }
  } catch {
    return undefined
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}
