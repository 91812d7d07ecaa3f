import type { models as english } from '../en/models.ts'
import type { Translation } from '../translation.ts'

export const models: Translation<typeof english> = {
  badEnvironmentAddress: 'OPENAI_BASE_URL 必须是形如 https://host/v1 的地址，且不含密码或查询参数。',
  badKey: '{{provider}} 不接受此 API 密钥，请检查密钥。（{{detail}}）',
  badWindow: 'PRENTICE_CONTEXT_WINDOW 必须是不小于 1000 的整数（如 32000），而不是“{{value}}”。',
  environmentFixed: '此服务商来自环境变量，请改为修改 OPENAI_BASE_URL、OPENAI_API_KEY 或 PRENTICE_CONTEXT_WINDOW。',
  environmentGone: '此模型通过 OPENAI_BASE_URL 和 OPENAI_API_KEY 访问，但它们当前未设置。请设置它们，或选择其他模型。',
  longWait: '{{provider}} 要求等待 {{minutes}} 分钟。请届时重试，或选择其他模型。',
  malformedKey: '{{provider}} 的 API 密钥含有换行或不应出现的字符，请重新粘贴。',
  needsKey: '{{provider}} 需要 API 密钥。请在设置中添加，或同时设置 OPENAI_BASE_URL 和 OPENAI_API_KEY。（{{detail}}）',
  imageRefused: '有图片过大或无法读取，被 {{model}} 拒收，已略去图片。',
  noImages: '{{model}} 无法识别图片，已略去图片。',
  noList: '{{address}} 未返回模型列表。请检查地址（通常以 /v1 结尾）。（{{detail}}）',
  noModel: '尚未选择模型。请将 PRENTICE_MODEL 设为模型名称，或在设置中选择。',
  noSuchProvider: '没有名为 {{id}} 的服务商。请在设置中添加，或选择其他模型。',
  notAStream: '{{address}} 返回的是 {{detail}} 而不是数据流。请检查地址（通常以 /v1 结尾）。',
  notFound: '{{address}} 上没有模型 {{model}}，或地址有误（通常以 /v1 结尾）。（{{detail}}）',
  notSetUp:
    '尚未设置模型。请在设置中选择，或用 `prentice models download qwen3.5-4b` 下载一个无需密钥的模型，或设置 OPENAI_BASE_URL、OPENAI_API_KEY 和 PRENTICE_MODEL。',
  oddFinish: '{{provider}} 提前结束了回复：{{detail}}。',
  overflow: '请求超出了 {{model}} 的上下文窗口。（{{detail}}）',
  quota: '{{provider}} 的余额或配额已用完。（{{detail}}）',
  rateLimited: '{{provider}} 正在限制请求频率。（{{detail}}）',
  refused: '{{provider}} 拒绝了请求。（{{detail}}）',
  serverError: '{{provider}} 出错了。（{{detail}}）',
  smallOllamaWindow:
    'Ollama 运行 {{model}} 的上下文窗口只有 {{tokens}} 个 token，更长的请求会被悄悄截断。请用 OLLAMA_CONTEXT_LENGTH=32768 重启它。',
  smallWindow: '{{model}} 的上下文窗口只有 {{tokens}} 个 token，对话会频繁压缩。建议以 16,000 以上的窗口加载。',
  stalled: '{{provider}} 已有 {{seconds}} 秒没有响应。',
  streamBroken: '来自 {{provider}} 的数据流中断了。（{{detail}}）',
  streamCut: '来自 {{provider}} 的数据流在回复完成前就结束了。',
  tooManyTools: '已启用的技能共有 {{tools}} 个工具，而一次请求最多容纳 {{limit}} 个。请移出一个技能。',
  unreachable: '无法连接 {{address}}。请检查地址和网络，并确认服务正在运行。（{{detail}}）',
}
