import type { common as english } from '../en/common.ts'
import type { Translation } from '../translation.ts'

export const common: Translation<typeof english> = {
  apply: '应用',
  back: '返回',
  cancel: '取消',
  close: '关闭',
  continue: '继续',
  copied: '已复制',
  copy: '复制',
  delete: '删除',
  discard: '放弃',
  edit: '编辑',
  loading: '加载中…',
  more: '更多操作',
  noMatches: '没有匹配项',
  open: '打开',
  rename: '重命名',
  retry: '重试',
  reveal: '在文件夹中显示',
  save: '保存',
  undo: '撤销',
  errors: {
    badInput: '{{method}} 的参数有误：{{problems}}',
    diskFull: '磁盘已满。请腾出一些空间后重试。',
    noSuchFile: '找不到文件 {{path}}。',
    noSuchFolder: '文件夹 {{folder}} 不存在。',
    notUtf8: '{{file}} 不是 UTF-8 文本。请用 UTF-8 编码保存。',
    ownerOnly: '只有所有者可以这样做。',
    unexpected: '{{cause}}',
    unknownMethod: '没有名为 {{method}} 的方法。',
  },
}
