// Puts the settings page, the run panel and the tool cards into the host's slots.
import { CARD_TOOLS, ToolCard } from './cards/ToolCard.jsx'
import { createFeeds } from './feed.js'
import { languageStore, translator } from './language.js'
import { RunPanel } from './panel/RunPanel.jsx'
import { SidePanelButton } from './panel/SidePanelButton.jsx'
import { createRequest } from './route.js'
import { ServicesContext } from './services.js'
import { SettingsPage } from './settings/SettingsPage.jsx'
import cards from './styles/cards.css'
import panel from './styles/panel.css'
import parts from './styles/parts.css'
import settings from './styles/settings.css'
import { PANEL } from './texts/panel.js'

/** @import { ComponentType } from 'react' */
/** @import { Context, Form } from './types.js' */

export const name = 'odoo-sdd'
export const inject = ['slots', 'locale', 'connection']

const PACKAGE = 'dsh-odoo-sdd-rs'

const label = () => 'Odoo SDD'

/** @param {Context} ctx */
export function apply(ctx) {
  const request = createRequest(ctx.connection, name)
  const services = {
    request,
    language: languageStore(ctx.locale),
    feedOf: createFeeds((sessionId) => request('panel', { sessionId })),
  }

  /** @type {(owner: Context, slot: string, options: object, View: ComponentType<any>, own?: object) => void} */
  function fill({ slots }, slot, options, View, own) {
    /** @param {object} props */
    const Filling = (props) => (
      <ServicesContext.Provider value={services}>
        <View {...props} {...own} />
      </ServicesContext.Provider>
    )
    slots.inject(slot, () => slots.register({ name: slot, ...options }, Filling))
  }

  ctx.effect(() => {
    const style = Object.assign(document.createElement('style'), {
      textContent: parts + settings + panel + cards,
    })
    // The host hands each style sheet without an owner to the next plugin that loads.
    style.dataset.plugin = PACKAGE
    document.head.append(style)
    return () => style.remove()
  })

  fill(ctx, 'conversation.view', { id: name, order: 60, label }, RunPanel)
  for (const key of CARD_TOOLS) fill(ctx, 'tool.call.toolview', { key }, ToolCard)

  // From DSH 0.2 on, the run can stand in the side panel, beside the chat.
  ctx.inject(['sidebarRightTabs', 'sidebarRight'], (owner) => {
    const description = () => translator(services.language.getSnapshot())(PANEL.beside)
    const guide = [{ id: name, order: 60, title: label, description }]
    owner.effect(() =>
      owner.sidebarRightTabs.register({ id: PACKAGE, kind: name, title: label, guide }),
    )
    fill(owner, 'sidebar.right.pane.tab', { key: PACKAGE }, RunPanel)
    const open = () => owner.sidebarRight.openTab(name)
    fill(
      owner,
      'conversation.session.header.utilities',
      { id: name, order: -20 },
      SidePanelButton,
      { open },
    )
  })

  /** @type {(owner: Context, form: Form) => void} */
  const addSettings = (owner, form) =>
    fill(owner, 'settings.section', { id: name, order: 60, label }, SettingsPage, { form })
  // DSH 0.1 has the first service, and 0.2 the second.
  ctx.inject(['settingsScope', 'remote'], (owner) =>
    addSettings(owner, owner.settingsScope.bind({ namespace: name })),
  )
  ctx.inject(['configForms'], (owner) => {
    const form = owner.configForms.get(name)
    addSettings(owner, form)
    // The plugin's own page in the host's list of plugins.
    fill(owner, 'plugins.bundle.config', { key: PACKAGE }, SettingsPage, { form })
  })
}
