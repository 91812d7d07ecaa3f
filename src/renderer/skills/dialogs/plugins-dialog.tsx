import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { InstalledPlugin } from '../../../shared/contract/plugins.ts'
import { api } from '../../lib/api.ts'
import { useAction } from '../../lib/use-action.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Card, Row, Spacer, Stack } from '../../ui/layout.tsx'
import { FailureBanner, Loading } from '../../ui/status.tsx'
import { reviewUninstall } from '../review.ts'
import type { Viewpoint } from '../viewpoint.ts'
import { conclude } from './conclude.tsx'
import styles from './dialogs.module.css'
import { openInstall } from './install-dialog.tsx'
import { PluginParts } from './plugin-parts.tsx'

export function openPlugins(viewpoint: Viewpoint): Promise<void> {
  return openDialog((close) => <PluginsDialog viewpoint={viewpoint} close={close} />)
}

function PluginsDialog({ viewpoint, close }: { viewpoint: Viewpoint; close(): void }): ReactNode {
  const { t } = useTranslation()
  const { agentId } = viewpoint
  const { data: plugins, failure } = useQuery(api.skills.plugins, { agentId }, ['agents.committed'])
  const footer = (
    <>
      <Button onClick={close}>{t('common.close')}</Button>
      <Button variant="primary" icon={Download} onClick={() => void openInstall(viewpoint)}>
        {t('skills.install.review')}
      </Button>
    </>
  )
  return (
    <Dialog size="medium" title={t('plugins.title')} footer={footer} onClose={close}>
      {plugins ? (
        <p className="muted">{t(plugins.length > 0 ? 'plugins.explain' : 'plugins.none')}</p>
      ) : (
        !failure && <Loading />
      )}
      {plugins?.map((plugin) => (
        <PluginCard key={plugin.path} agentId={agentId} plugin={plugin} />
      ))}
      <FailureBanner failure={failure} />
    </Dialog>
  )
}

function PluginCard({ agentId, plugin }: { agentId: string; plugin: InstalledPlugin }): ReactNode {
  const { t } = useTranslation()
  const { run, busy, failure } = useAction()
  const { name, description, path, source } = plugin
  const ref = { agentId, skill: path }
  const update = async (): Promise<boolean> =>
    conclude(await api.skills.update(ref), (prefer) => api.skills.update({ ...ref, prefer }))
  return (
    <Card role="group" aria-label={name} className={styles.plugin}>
      <Stack gap={8}>
        <Row gap={6}>
          <h3 className="truncate">{name}</h3>
          <Spacer />
          {source && (
            <Button small title={source} disabled={busy} onClick={() => run(update)}>
              {t('plugins.update')}
            </Button>
          )}
          <Button
            small
            disabled={busy}
            onClick={() => run(async () => reviewUninstall(await api.skills.uninstall(ref), name))}
          >
            {t('plugins.uninstall')}
          </Button>
        </Row>
        {description && <p className={`muted ${styles.about}`}>{description}</p>}
        <PluginParts {...plugin} />
        <FailureBanner failure={failure} />
      </Stack>
    </Card>
  )
}
