import type { InstallPreview } from '../../../shared/contract/skill-management.ts'
import { api } from '../../lib/api.ts'
import { translator } from '../../lib/language.ts'
import { attempt } from '../../lib/use-action.ts'
import { openDialog } from '../../ui/dialogs.tsx'
import { SourceDialog } from '../../ui/source-dialog.tsx'
import type { Viewpoint } from '../viewpoint.ts'
import { ChooseDialog } from './choose-dialog.tsx'

/** Asks for a source, unless one was dropped on the window, and then lets the owner choose among its skills. */
export async function openInstall(viewpoint: Viewpoint, dropped?: string): Promise<void> {
  const { t } = translator
  const look = (source: string): Promise<InstallPreview> => api.skills.previewInstall({ ...viewpoint, source })
  const preview = dropped
    ? await attempt(() => look(dropped))
    : await openDialog<InstallPreview | undefined>((close) => (
        <SourceDialog
          title={t('skills.install.title')}
          label={t('skills.install.source')}
          hint={t('skills.install.sourceHint')}
          archives={['zip', 'skill']}
          read={(source) => look(source).then(close)}
          onClose={() => close(undefined)}
        />
      ))
  // A listed plugin opens over its marketplace, so that the next one can be chosen afterwards.
  const choose = (found: InstallPreview): Promise<void> =>
    openDialog((close) => (
      <ChooseDialog
        agentId={viewpoint.agentId}
        preview={found}
        follow={async (address) => choose(await look(address))}
        close={close}
      />
    ))
  if (preview) await choose(preview)
}
