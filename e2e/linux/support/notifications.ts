import type { Bus } from './bus.ts'

const SERVICE = 'org.freedesktop.Notifications'
const PATH = '/org/freedesktop/Notifications'

interface Shown {
  app: string
  title: string
  /** Markup. */
  body: string
  click(): void
}

/** Serves the Desktop Notifications Specification 1.2. The list grows as notifications arrive. */
export async function serveNotifications({ client }: Bus): Promise<Shown[]> {
  const shown: Shown[] = []
  const service = {
    GetServerInformation: () => ['test', 'Prentice', '1', '1.2'],
    GetCapabilities: () => ['actions', 'body', 'body-markup'],
    CloseNotification() {},
    Notify(app: string, _replaces: number, _icon: string, title: string, body: string, actions: string[]) {
      const id = shown.length + 1
      function click(): void {
        if (actions.includes('default')) client.sendSignal(PATH, SERVICE, 'ActionInvoked', 'us', [id, 'default'])
      }
      return shown.push({ app, title, body, click })
    },
  }
  client.exportInterface(service, PATH, {
    name: SERVICE,
    methods: {
      GetServerInformation: ['', 'ssss', [], []],
      GetCapabilities: ['', 'as', [], []],
      CloseNotification: ['u', '', [], []],
      Notify: ['susssasa{sv}i', 'u', [], []],
    },
  })
  await client.requestName(SERVICE, 0)
  return shown
}
