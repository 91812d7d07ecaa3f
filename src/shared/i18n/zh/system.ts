import type { system as english } from '../en/system.ts'
import type { Translation } from '../translation.ts'

export const system: Translation<typeof english> = {
  databaseDamaged: '数据库 {{file}} 已损坏（{{cause}}），文件保持原样。请恢复备份，或把它移走后重新开始。',
  databaseNewer:
    '数据库 {{file}} 由更新版本的 Prentice 写入（格式 {{found}}，本版本最高支持 {{known}}），文件保持原样。请升级 Prentice。',
  settingsDamaged: '无法读取 {{file}} 中的设置：{{cause}}。文件保持原样，请修正它或把它移走。',
  secretInKeychain: '密钥“{{name}}”保存在系统钥匙串中，只有桌面应用能读取。要在这里使用，请设置 {{variable}}。',
  secretUnreadable: '系统钥匙串无法解密密钥“{{name}}”。请解锁钥匙串，或在设置中重新输入密钥。',
}
