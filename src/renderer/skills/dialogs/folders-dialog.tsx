import { FolderPlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { SettingRow } from '../../ui/layout.tsx'
import { Rows } from '../../ui/lists.tsx'
import { FailureBanner } from '../../ui/status.tsx'
import { review } from '../review.ts'

export function openFolders(agentId: string): Promise<void> {
  return openDialog((close) => <FoldersDialog agentId={agentId} close={close} />)
}

function FoldersDialog({ agentId, close }: { agentId: string; close(): void }): ReactNode {
  const { t } = useTranslation()
  const { data: folders } = useQuery(api.skills.attachedFolders, { agentId }, ['agents.committed'])
  const { run, failure } = useAction()

  async function attach(): Promise<void> {
    const folder = await api.desktop.pickFolder()
    if (folder) await review(await api.skills.attachFolder({ agentId, folder }))
  }
  const detach = async (folder: string): Promise<boolean> => review(await api.skills.detachFolder({ agentId, folder }))

  const footer = (
    <>
      <Button onClick={close}>{t('common.close')}</Button>
      <Button variant="primary" icon={FolderPlus} onClick={() => run(attach)}>
        {t('skills.folders.attach')}
      </Button>
    </>
  )
  return (
    <Dialog size="medium" title={t('skills.folders.title')} footer={footer} onClose={close}>
      <p className="muted">{t('skills.folders.explain')}</p>
      <Rows empty={t('common.noneYet')}>
        {folders?.map((folder) => (
          <SettingRow key={folder} title={folder}>
            <Button onClick={() => run(() => detach(folder))}>{t('skills.folders.detach')}</Button>
          </SettingRow>
        ))}
      </Rows>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
