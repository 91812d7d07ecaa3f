import { basename } from 'node:path'
import { createInterface } from 'node:readline'
import { execa } from 'execa'

export interface LlamaServer extends AsyncDisposable {
  /** Makes it the agent's model. */
  env: NodeJS.ProcessEnv
  contextWindow: number
}

/** Serves a GGUF file on a free port. llama.cpp takes its other settings from `LLAMA_ARG_*` variables. */
export async function startLlamaServer(program: string, file: string, maxOutputTokens: number): Promise<LlamaServer> {
  const args = [
    '--model',
    file,
    '--jinja',
    '--predict',
    String(maxOutputTokens),
    '--parallel',
    '1',
    '--host',
    '127.0.0.1',
    '--port',
    '0',
  ]
  const server = execa(program, args, { all: true, buffer: false, reject: false })
  const said: string[] = []
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(server.all)
      .on('line', (line) => {
        said.push(line)
        const [, address] = /listening on (http:\S+)/.exec(line) ?? []
        if (address) resolve(address)
      })
      .on('close', () => reject(new Error(`${program} did not start.\n${said.slice(-10).join('\n')}`)))
  })
  const props = (await (await fetch(`${url}/props`)).json()) as { default_generation_settings: { n_ctx: number } }
  return {
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: undefined, PRENTICE_MODEL: basename(file) },
    contextWindow: props.default_generation_settings.n_ctx,
    async [Symbol.asyncDispose]() {
      server.kill()
      await server
    },
  }
}
