import type { search as english } from '../en/search.ts'
import type { Translation } from '../translation.ts'

export const search: Translation<typeof english> = {
  title: '网页搜索',
  service: '搜索服务',
  hint: '所有对话中智能体搜索的内容都会发给它。',
  unchosen: '首次搜索时询问',
  services: {
    'tavily-free': { name: 'Tavily（免密钥）', hint: '无需账号。适合少量使用，须遵守 Tavily 的条款。' },
    tavily: { name: 'Tavily', hint: '使用你在 app.tavily.com 的密钥' },
    brave: { name: 'Brave Search', hint: '使用你在 brave.com/search/api 的密钥' },
    bocha: { name: '博查', hint: '中国大陆可用。使用你在 open.bochaai.com 的密钥' },
    zhipu: { name: '智谱', hint: '中国大陆可用。使用你在 open.bigmodel.cn 的密钥' },
    searxng: { name: 'SearXNG', hint: '你自己的服务器' },
  },
  fields: {
    key: { label: 'API 密钥', hint: '它会存入密钥库，模型看不到。' },
    address: { label: '地址', hint: '例如 http://localhost:8888' },
  },
  ask: {
    title: '为网页搜索选择一项服务',
    message: '“{{query}}”和以后的搜索都会发给它。你可以在设置中更改。',
    setUp: '设置 {{service}}',
  },
  chosen: '网页搜索使用 {{service}}。',
  noneChosen: '下次搜索时会询问使用哪项服务。',
  errors: {
    needs: {
      key: '{{service}} 需要你的 API 密钥。',
      address: '{{service}} 需要完整的地址，以 http:// 或 https:// 开头',
    },
    unknown: '没有名为 {{name}} 的搜索服务。请从中选择：{{names}}',
    unreachable: '{{host}} 上的搜索服务没有响应：{{cause}}',
    refused: '{{host}} 上的搜索服务拒绝了请求。请检查密钥和余额，或在设置中另选一项。它的答复：{{cause}}',
    limited: '{{host}} 上的搜索服务已达到限额。请稍候，或在设置中另选一项。它的答复：{{cause}}',
    noJson: '{{host}} 上的 SearXNG 拒绝了请求。请在它的 settings.yml 中把 json 加入 search.formats。',
    failed: '{{host}} 上的搜索服务出错了。它的答复：{{cause}}',
  },
}
