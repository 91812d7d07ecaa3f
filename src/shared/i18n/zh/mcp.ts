import type { mcp as english } from '../en/mcp.ts'
import type { Translation } from '../translation.ts'

export const mcp: Translation<typeof english> = {
  signIn: {
    title: '登录 {{server}}',
    titleMore: '{{server}} 需要更多权限',
    action: '登录',
    out: '退出登录',
    done: '已登录',
    hint: '浏览器将打开 {{host}}。登录后，对话会自动继续。',
    scopes: '请求的权限：{{scopes}}',
    waiting: '请在浏览器中完成登录。',
    needed: '需要先登录（HTTP 401）。',
    notNow: '暂不',
    page: '已登录 {{server}}。可以关闭此页面，回到 Prentice。',
  },
  link: { copy: '复制链接', open: '打开 {{host}}', done: '已完成' },
  elicit: { form: '{{server}} 想问你', page: '{{server}} 请你打开一个网页' },
  cli: {
    open: '请在浏览器中打开此页面：',
    waiting: '正在等待登录。按 Ctrl+C 取消。',
    isDone: '已在该页面完成操作？[y/N]',
    signedIn: '已登录 {{server}}。',
    signedOut: '已退出 {{server}}。',
    none: '还没有 MCP 服务器。添加方法：prentice{{forAgent}} mcp add <文件>',
    loginHint: '{{server}} 需要登录。请运行：prentice{{forAgent}} mcp login {{server}}',
    removed: '已移除 {{server}}。',
  },
  errors: {
    needsSignIn:
      '{{server}} 需要登录（HTTP 401）。请到“设置 → 工具与权限”登录，或运行：prentice{{forAgent}} mcp login {{server}}',
    needsMore: '{{server}} 拒绝了请求（HTTP 403）：当前登录没有此权限。它需要“{{scope}}”。',
    keyRefused: '{{server}} 拒绝了配置中的密钥（HTTP 401）。请到“设置 → 工具与权限”更改。',
    noToken: '无法为 {{server}} 获取新令牌：{{cause}}',
    noSignIn: '{{server}} 不提供登录。如果它返回 HTTP 401，说明需要密钥：请按它的说明在配置中加入请求头。',
    usesNoSignIn: '{{server}} 无需登录：它是本机程序，或配置中已有密钥。',
    needsClient:
      '{{server}} 只允许已注册的应用登录。请先在该服务注册应用，再在配置中加入 "oauth": {"clientId": …, "clientSecret": …, "callbackPort": …}。',
    signInFailed: '登录 {{server}} 失败：{{cause}}',
    signInCancelled: '已取消登录 {{server}}。',
    signInExpired: '未在 {{minutes}} 分钟内完成 {{server}} 的登录。',
    portTaken: '登录所需的端口 {{port}} 已被占用。请关闭占用它的程序后重试。',
    failed: 'MCP 服务器 {{server}} 出错：{{cause}}',
    stopped: 'MCP 服务器 {{server}} 已停止（{{cause}}）。下次调用时会重新启动。{{lastWords}}',
    silent: 'MCP 服务器 {{server}} 在 {{seconds}} 秒内没有回应。请求可能已经执行。',
    noSuchPrompt: '{{server}} 没有名为 {{name}} 的提示词。可用的有：{{names}}。',
    noPrompts: '{{server}} 没有提示词。',
    emptyPrompt: '{{server}} 没有为 {{name}} 返回任何文字。',
    missingArgument: '请提供 {{name}}，例如：{{usage}}',
  },
}
