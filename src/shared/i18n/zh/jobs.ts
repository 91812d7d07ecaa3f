import type { jobs as english } from '../en/jobs.ts'
import type { Translation } from '../translation.ts'

export const jobs: Translation<typeof english> = {
  label: '后台命令',
  running: '运行中',
  stop: '停止',
  stopNamed: '停止 {{command}}',
  dismiss: '关闭',
  failed: '已失败',
  failedWith: '已失败，退出码 {{code}}',
  ended: {
    done: '后台命令已完成：{{command}}',
    failed: '后台命令失败了：{{command}}',
    stopped: '后台命令已被停止：{{command}}',
    quit: '后台命令已随 Prentice 关闭而结束：{{command}}',
  },
  command: '列出或停止在后台运行的命令',
  none: '后台没有正在运行的命令。',
  usage: '要停止其中一个，请输入 /jobs stop 加编号，或加 all。',
  noSuchJob: '此对话在这里没有运行编号为 {{number}} 的命令。',
  endsWithRun: '后台命令会随本程序一起结束。若要让它们继续运行，请使用：prentice chat',
}
