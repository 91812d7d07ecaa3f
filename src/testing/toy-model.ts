// Writes a GGUF model small enough for tests. Its layers are all zero, so each token depends only on the one before.
import { writeFileSync } from 'node:fs'

export interface Toy {
  /** `qwen35` has a recurrent layer, so its cache can only be wound back to a checkpoint. */
  architecture?: 'llama' | 'qwen35'
  /** What it says after a character or a phrase. Each phrase is one token. After anything else it ends its turn. */
  after: Record<string, string>
  window?: number
  template?: string
}

const CHATML =
  "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
const CONTROL = ['<|im_start|>', '<|im_end|>']
const TAGS = ['<think>', '</think>', '<tool_call>', '</tool_call>']
const WIDTH = 64
const [UINT32, INT32, FLOAT32, STRING, ARRAY] = [4, 5, 6, 8, 9]

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])
const padded = (bytes: Buffer) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 31)])

type Value = string | number | string[] | number[]

function valueBytes(value: Value): Buffer[] {
  if (typeof value === 'string') return [u32(STRING), text(value)]
  if (Array.isArray(value)) {
    const items = value.map((item) => (typeof item === 'string' ? text(item) : u32(item)))
    return [u32(ARRAY), u32(typeof value[0] === 'string' ? STRING : INT32), u64(value.length), ...items]
  }
  return Number.isInteger(value)
    ? [u32(UINT32), u32(value)]
    : [u32(FLOAT32), Buffer.from(Float32Array.of(value).buffer)]
}

/** Byte-level vocabularies spell each byte as a printable character. */
function byteLetters(): string[] {
  let unprintable = 0
  return Array.from({ length: 256 }, (_, byte) =>
    String.fromCharCode((byte > 32 && byte < 127) || (byte > 160 && byte !== 173) ? byte : 256 + unprintable++),
  )
}

/** Each tensor's shape, by name. */
function layersOf(architecture: Toy['architecture']): Record<string, number[]>[] {
  const [one, two] = [[WIDTH], [WIDTH, WIDTH]]
  const shared = { attn_norm: one, ffn_gate: two, ffn_down: two, ffn_up: two }
  const attention = { ...shared, attn_q: two, attn_k: two, attn_v: two, attn_output: two }
  if (architecture === 'llama') return [{ ...attention, ffn_norm: one }]
  const recurrent = {
    attn_qkv: [WIDTH, WIDTH * 3],
    attn_gate: two,
    ssm_conv1d: [4, WIDTH * 3],
    ssm_norm: one,
    ssm_out: two,
  }
  const gates = { 'ssm_dt.bias': [1], ssm_a: [1], ssm_beta: [WIDTH, 1], ssm_alpha: [WIDTH, 1] }
  return [
    { ...shared, ...recurrent, ...gates, post_attention_norm: one },
    { ...attention, attn_q: [WIDTH, WIDTH * 2], attn_q_norm: one, attn_k_norm: one, post_attention_norm: one },
  ]
}

export function toyModel({ architecture = 'llama', after, window = 16_384, template = CHATML }: Toy): Buffer {
  const letters = byteLetters()
  const spelled = (phrase: string) =>
    [...CONTROL, ...TAGS].includes(phrase) ? phrase : [...Buffer.from(phrase)].map((byte) => letters[byte]).join('')
  const tokens = [...new Set([...letters, ...CONTROL, ...TAGS, '~~', ...Object.entries(after).flat().map(spelled)])]
  const idOf = (phrase: string) => tokens.indexOf(spelled(phrase))

  // Each rule has a dimension of its own. Dimension 0 stands for every other token.
  const rules = Object.entries(after)
  const embeddings = new Float32Array(tokens.length * WIDTH)
  const output = new Float32Array(tokens.length * WIDTH)
  tokens.forEach((_, id) => (embeddings[id * WIDTH + rules.findIndex(([before]) => idOf(before) === id) + 1] = 1))
  ;['<|im_end|>', ...Object.values(after)].forEach((next, dimension) => (output[idOf(next) * WIDTH + dimension] = 10))
  // Where a grammar forbids its choice, it takes the shortest way out.
  ;['\n', '}', '"'].forEach((exit, rank) => {
    for (let at = idOf(exit) * WIDTH; at < (idOf(exit) + 1) * WIDTH; at++) output[at] ||= 2 + 2 * rank
  })

  const layers = layersOf(architecture)
  const tensors: [name: string, shape: number[], values?: Float32Array][] = [
    ['token_embd.weight', [WIDTH, tokens.length], embeddings],
    ['output_norm.weight', [WIDTH], new Float32Array(WIDTH).fill(1)],
    ['output.weight', [WIDTH, tokens.length], output],
  ]
  layers.forEach((layer, index) => {
    for (const [name, shape] of Object.entries(layer)) {
      tensors.push([`blk.${index}.${name}${/^ssm_a$|bias$/.test(name) ? '' : '.weight'}`, shape])
    }
  })
  const sizes = {
    context_length: window,
    embedding_length: WIDTH,
    block_count: layers.length,
    feed_forward_length: WIDTH,
    'attention.head_count': 1,
    'attention.layer_norm_rms_epsilon': 1e-5,
    ...(architecture === 'qwen35' && {
      full_attention_interval: 2,
      'rope.dimension_sections': [11, 11, 10, 0],
      'ssm.conv_kernel': 4,
      'ssm.inner_size': WIDTH,
      'ssm.state_size': WIDTH,
      'ssm.time_step_rank': 1,
      'ssm.group_count': 1,
    }),
  }
  const metadata = Object.entries<Value>({
    'general.architecture': architecture,
    ...Object.fromEntries(Object.entries(sizes).map(([key, value]) => [`${architecture}.${key}`, value])),
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'qwen2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': tokens.map((token) => (CONTROL.includes(token) ? 3 : TAGS.includes(token) ? 4 : 1)),
    'tokenizer.ggml.merges': ['~ ~'],
    'tokenizer.ggml.bos_token_id': idOf('<|im_start|>'),
    'tokenizer.ggml.eos_token_id': idOf('<|im_end|>'),
    'tokenizer.chat_template': template,
  })

  const header: Buffer[] = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(metadata.length)]
  header.push(...metadata.flatMap(([key, value]) => [text(key), ...valueBytes(value)]))
  let offset = 0
  const data = tensors.map(([name, shape, values = new Float32Array(shape.reduce((a, b) => a * b))]) => {
    header.push(text(name), u32(shape.length), ...shape.map(u64), u32(0), u64(offset))
    const bytes = padded(Buffer.from(values.buffer))
    offset += bytes.length
    return bytes
  })
  return Buffer.concat([padded(Buffer.concat(header)), ...data])
}

export function writeToyModel(path: string, toy: Toy): string {
  writeFileSync(path, toyModel(toy))
  return path
}
