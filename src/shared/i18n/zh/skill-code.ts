import type { skillCode as english } from '../en/skill-code.ts'
import type { Translation } from '../translation.ts'

export const skillCode: Translation<typeof english> = {
  badNeeds: '无法读取 {{file}} 中的“needs”：{{problems}}',
  changed: '{{name}} 的代码在信任之后有改动。请在“技能”页面或用“prentice{{forAgent}} skills trust {{name}}”重新信任。',
  changedMeanwhile: '技能的文件刚刚有改动，请重新查看。',
  doesNotLoad: '{{name}} 的代码无法加载：{{cause}}',
  noCode: '没有需要信任的代码：{{folder}} 中没有 index.ts 或 index.js。',
  noSandbox: '这台电脑没有可用的沙箱：无论声明了什么，受信任的代码都能访问你能访问的一切。',
  tooLarge: '{{folder}} 太大：含代码的技能最多 {{files}} 个文件、{{megabytes}} MB。',
  untrusted:
    '{{name}} 含有代码，信任后才会运行。请在“技能”页面或用“prentice{{forAgent}} skills trust {{name}}”信任它。',
  needs: { hosts: '连接主机', paths: '读写路径', secrets: '使用密钥' },
  needsNothing: '它不需要联网、其他文件夹或密钥。',
  new: '新增',
  fileChanged: '有改动',
  notText: '不是文本或文件过大，无法显示。',
  packageFiles_other: '信任范围还包括 node_modules 中的 {{count}} 个文件。',
  confirm: '允许运行这些代码吗？[y/N]',
  notConfirmed: '未信任任何内容。加上 --yes 可直接确认。',
  trusted: '已信任 {{name}}，文件改动后需重新信任。',
  distrusted: '已取消信任 {{name}}。',
}
