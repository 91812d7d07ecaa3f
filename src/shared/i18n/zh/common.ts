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
  editNamed: '编辑 {{name}}',
  loading: '加载中…',
  more: '更多操作',
  noMatches: '没有匹配项',
  noneYet: '还没有。',
  open: '打开',
  recheck: '重新检查',
  remove: '移除',
  removeNamed: '移除 {{name}}',
  rename: '重命名',
  retry: '重试',
  reveal: '在文件夹中显示',
  save: '保存',
  stop: '停止',
  undo: '撤销',
  errors: {
    badCertificate:
      '{{host}} 的证书不受信任（{{reason}}）。如果证书由你所在的机构签发，请把其根证书添加到系统；命令行则用 NODE_EXTRA_CA_CERTS 指定该文件。',
    badInput: '{{method}} 的参数有误：{{problems}}',
    diskFull: '磁盘已满。请腾出一些空间后重试。',
    diskReadOnly: '磁盘是只读的，无法保存任何内容。请让它可写后重试。',
    noSuchFile: '找不到文件 {{path}}。',
    noSuchFolder: '文件夹 {{folder}} 不存在。',
    notText: '{{file}} 不是文本，或编码已损坏。请另存为 UTF-8 文本。',
    cannotEncode:
      '{{file}} 的编码是 {{encoding}}，其中没有“{{character}}”，因此未作改动。请去掉这个字符，或先把文件转换为 UTF-8。',
    cannotRewrite:
      '{{file}} 的编码似乎是 {{encoding}}，但写回会改变文件的其他部分，因此未作改动。请先把它转换为 UTF-8。',
    ownerOnly: '只有所有者可以这样做。',
    unexpected: '{{cause}}',
    unknownMethod: '没有名为 {{method}} 的方法。',
  },
}
