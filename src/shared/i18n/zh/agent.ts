import type { agent as english } from '../en/agent.ts'
import type { Translation } from '../translation.ts'

export const agent: Translation<typeof english> = {
  diff: {
    label: '改动内容',
    layout: '布局',
    unified: '单栏',
    split: '并排',
    jump: '跳到文件',
    files_other: '涉及 {{count, number}} 个文件',
    counts: '新增 {{added}} 行，删除 {{removed}} 行。',
    unchanged_other: '{{count, number}} 行未改动',
    added: '新增',
    deleted: '已删除',
    executable: '可执行',
    notExecutable: '不再可执行',
    hidden: '平时看不见的字符',
    binary: '这不是文本文件，无法显示内容（{{bytes, number}} 字节）。',
    oversized: '文件太大，无法在这里显示（{{bytes, number}} 字节）。',
    noLines: '这是一个空文件。',
  },
}
