import type { system as english } from '../en/system.ts'
import type { Translation } from '../translation.ts'

export const system: Translation<typeof english> = {
  databaseDamaged: '数据库 {{file}} 已损坏（{{cause}}），文件保持原样。请恢复备份，或把它移走后重新开始。',
  diskFull: '{{folder}} 所在的磁盘已满。你的数据没有变化。请腾出一些空间后重试。',
  readOnly: 'Prentice 无法写入 {{folder}}：磁盘是只读的，或者你没有权限。你的数据没有变化。请让它可写后重试。',
  databaseNewer:
    '数据库 {{file}} 由更新版本的 Prentice 写入（格式 {{found}}，本版本最高支持 {{known}}），文件保持原样。请升级 Prentice。',
  settingsDamaged: '无法读取 {{file}} 中的设置：{{cause}}。文件保持原样，请修正它或把它移走。',
  secretInKeychain: '密钥“{{name}}”保存在系统钥匙串中，只有桌面应用能读取。要在这里使用，请设置 {{variable}}。',
  secretUnreadable: '系统钥匙串无法解密密钥“{{name}}”。请解锁钥匙串，或在设置中重新输入密钥。',
  areas: {
    settings: '设置',
    provider: '服务商',
    sandbox: '沙箱',
    database: '数据库',
    agents: '智能体',
    skills: '技能',
  },
  status: {
    ok: '正常',
    warning: '警告',
    problem: '问题',
  },
  keysIn: {
    keychain: '密钥由系统钥匙串加密，只有本应用能读取。命令行需要通过环境变量获得密钥，并会提示要设置哪个变量。',
    locked:
      '系统钥匙串已锁定或未运行，无法读取或保存密钥。请解锁后重启 Prentice。如果钥匙串已无法恢复，请删除 {{file}}，再重新输入密钥。',
    file: '未能打开系统钥匙串，密钥以明文保存在只有你能读取的文件中：{{file}}',
  },
  unencryptedKeys_other: '有 {{count}} 个密钥保存时未使用钥匙串，仍以明文存放在 {{file}} 中。重新输入即可加密。',
  doctor: {
    agentOk_other: '{{name}} 一切正常，共 {{count}} 个版本。',
    agentPending_other: '{{name}} 有 {{count}} 项改动等待审阅。',
    checkSkills: '可在“技能”页面查看，或运行“prentice{{forAgent}} skills check”。',
    chmod: '请运行：chmod 600 "{{file}}"',
    chooseModel: '请检查拼写，或在设置中另选一个。',
    databaseOk: '完好，{{megabytes}} MB。',
    keysShared: '这台电脑的其他用户可能可以读取 {{file}}。',
    mendAgent: '没有替换任何内容。请恢复备份，或用“git fsck”检查 {{folder}}。',
    modelUnlisted: '服务商有响应，但其列表中没有 {{model}}。',
    brokenSkills_other: '有 {{count}} 个技能无法使用。',
    notChecked: '未检查，因为它所依赖的部分有问题。',
    setWindow: '请在“设置 → 模型”中填写实际数值，或设置 PRENTICE_CONTEXT_WINDOW。',
    windowGuessed: '{{model}} 可用，但上下文窗口未知，暂按 {{tokens, number}} 个 token 计。',
    providerOk: '{{model}} 可用，上下文窗口为 {{tokens, number}} 个 token。',
    review: '请在“智能体”页面审阅，或运行“prentice{{forAgent}} agent pending”。',
    sandboxOk: '命令在沙箱中运行。',
    seeLog: '详情见 Prentice 文件夹中的 logs/prentice.log。',
    settingsOk: '设置和密钥库均可正常读取。',
    skillsOk_other: '{{count, number}} 个技能可用。',
  },
  askRestore: '用此备份替换对话、智能体和设置？现有内容会另行保留，定时任务需要你重新开启。[y/N]',
  backedUp: '已备份到 {{file}}',
  backupBusy: '备份期间智能体一直在变动，请等它结束后重试。',
  backupExists: '{{file}} 已存在。请换一个名称，或加上 --force。',
  backupHoldsKey: '此备份含有你的一个密钥：它曾被提交到 {{folders}}，而历史无法改动。请妥善保管此文件，或更换该密钥。',
  backupWhileLocked:
    '未能打开系统钥匙串。若对话或文件中含有你的密钥，此备份也会含有。要去除它们，请解锁钥匙串，重启 Prentice 后重新备份。',
  backupLockedKeys:
    '只有应用能读取系统钥匙串中的密钥。若对话或文件中含有这些密钥，此备份也会含有。要去除它们，请在应用中备份。',
  backupNewer: '{{file}} 由更新版本的 Prentice 创建，未做任何改动。请升级 Prentice 后再恢复。',
  homeInUse: '另一个 Prentice 窗口或命令正在使用这些数据，未做任何改动。请关闭它后重试。',
  notABackup: '{{file}} 不是完整的 Prentice 备份（{{cause}}），未做任何改动。',
  notConfirmed: '未恢复。请加上 --yes 以确认。',
  restored: '备份已恢复。被替换的内容保存在 {{keptIn}}',
  restoreFailed: '无法放入备份内容（{{cause}}），未做任何改动。请重启 Prentice 后重试。',
}
