/** Words that say nothing about a topic. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about all also am an and any are as at be been being but by can could d did do does for from had has have he her
  here him his how i if in into is it its just ll m me my of on or our please re s she should so some t than that the
  their them then there these they this those to us ve was we were what when where which who whom why will with would
  you your`.split(/\s+/),
)

export const CHINESE_STOP_WORDS: ReadonlySet<string> = new Set(
  `的 了 是 在 我 你 他 她 它 们 我们 你们 他们 我的 你的 和 与 或 也 都 就 还 又 把 被 给 对 从 到 有 这 那 这个 那个 个 吗 呢 吧 啊
  过 着 地 得 什么 怎么 怎样 哪 哪个 哪里 哪些 谁 多少 为什么 时候 请 一下 来着`.split(/\s+/),
)
