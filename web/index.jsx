// Puts the settings page, the run panel and the tool cards into the host's slots.
import { CARD_TOOLS, ToolCard } from './cards/ToolCard.jsx'
import { AnswerInNewConversation, CommandRow } from './commands/Answer.jsx'
import { COMMANDS, watchAnswers } from './commands/answers.js'
import { createFeeds } from './feed.js'
import { languageStore, reportLanguage, translator } from './language.js'
import { RunPanel } from './panel/RunPanel.jsx'
import { SidePanelButton } from './panel/SidePanelButton.jsx'
import { createRequest } from './route.js'
import { ServicesContext } from './services.js'
import { SettingsPage } from './settings/SettingsPage.jsx'
import cardStyles from './styles/cards.css'
import panelStyles from './styles/panel.css'
import partStyles from './styles/parts.css'
import reviewStyles from './styles/review.css'
import settingsStyles from './styles/settings.css'
import { PANEL } from './texts/panel.js'

/** @import { ComponentType } from 'react' */
/** @import { Context, Form, Services } from './types.js' */

export const name = 'odoo-sdd'
export const inject = ['slots', 'locale', 'connection']

const PACKAGE = 'dsh-odoo-sdd-rs'

/** The plugin's place among the host's tabs and sections. */
const ORDER = 60

const label = () => 'Odoo SDD'

/**
 * The host calls this when it loads the plugin in the browser.
 * @param {Context} ctx
 */
export function apply(ctx) {
  const request = createRequest(ctx.connection, name)
  /** @type {Services} */
  const services = {
    request,
    language: languageStore(ctx.locale),
    feedOf: createFeeds((sessionId, asked) => request('panel', { sessionId, ...asked })),
  }

  ctx.effect(() => addStyles())
  ctx.effect(() => reportLanguage(ctx, services))
  fillSlot(ctx, services, {
    slot: 'conversation.view',
    options: { id: name, order: ORDER, label },
    View: RunPanel,
  })
  for (const tool of CARD_TOOLS) {
    fillSlot(ctx, services, { slot: 'tool.call.toolview', options: { key: tool }, View: ToolCard })
  }
  addCommandAnswers(ctx, services)

  // From DSH 0.2 on, the run panel can be shown in the side panel, beside the chat.
  ctx.inject(['sidebarRightTabs', 'sidebarRight'], (owner) => addSidePanel(owner, services))

  // DSH 0.1 keeps the settings in `settingsScope`, and DSH 0.2 in `configForms`.
  ctx.inject(['settingsScope', 'remote'], (owner) => {
    const form = owner.settingsScope.bind({ namespace: name })
    addSettingsSection(owner, services, form)
  })
  ctx.inject(['configForms'], (owner) => {
    const form = owner.configForms.get(name)
    addSettingsSection(owner, services, form)
    // This slot is the plugin's own page in the host's list of plugins.
    fillSlot(owner, services, {
      slot: 'plugins.bundle.config',
      options: { key: PACKAGE },
      View: SettingsPage,
      props: { form },
    })
  })
}

/**
 * Shows a component in one of the host's slots, with the plugin's services within its reach.
 * @param {Context} ctx
 * @param {Services} services
 * @param {object} content
 * @param {string} content.slot
 * @param {object} content.options How the host places the component in the slot.
 * @param {ComponentType<any>} content.View
 * @param {object} [content.props] What the component gets besides the host's props.
 */
function fillSlot({ slots }, services, { slot, options, View, props }) {
  /** @param {object} hostProps */
  const ViewWithServices = (hostProps) => (
    <ServicesContext.Provider value={services}>
      <View {...hostProps} {...props} />
    </ServicesContext.Provider>
  )
  slots.inject(slot, () => slots.register({ name: slot, ...options }, ViewWithServices))
}

/** Adds the plugin's style sheet to the page, and gives a function that removes it. */
function addStyles() {
  const style = document.createElement('style')
  style.textContent = partStyles + settingsStyles + panelStyles + cardStyles + reviewStyles
  // The host hands each style sheet without an owner to the next plugin that loads.
  style.dataset.plugin = PACKAGE
  document.head.append(style)
  return () => style.remove()
}

/**
 * @param {Context} ctx
 * @param {Services} services
 */
function addCommandAnswers(ctx, services) {
  for (const key of COMMANDS) {
    fillSlot(ctx, services, {
      slot: 'conversation.chat.commandview',
      options: { key },
      View: CommandRow,
    })
  }
  fillSlot(ctx, services, {
    slot: 'conversation.input.dock',
    options: { id: name, order: ORDER },
    View: AnswerInNewConversation,
    props: { answers: watchAnswers(ctx) },
  })
}

/**
 * Adds the run panel as a tab of the side panel, and a button that opens it.
 * @param {Context} ctx
 * @param {Services} services
 */
function addSidePanel(ctx, services) {
  function description() {
    const t = translator(services.language.getSnapshot())
    return t(PANEL.beside)
  }
  const guide = [{ id: name, order: ORDER, title: label, description }]
  ctx.effect(() => ctx.sidebarRightTabs.register({ id: PACKAGE, kind: name, title: label, guide }))

  fillSlot(ctx, services, {
    slot: 'sidebar.right.pane.tab',
    options: { key: PACKAGE },
    View: RunPanel,
  })
  fillSlot(ctx, services, {
    slot: 'conversation.session.header.utilities',
    options: { id: name, order: -20 },
    View: SidePanelButton,
    props: { open: () => ctx.sidebarRight.openTab(name) },
  })
}

/**
 * @param {Context} ctx
 * @param {Services} services
 * @param {Form} form
 */
function addSettingsSection(ctx, services, form) {
  fillSlot(ctx, services, {
    slot: 'settings.section',
    options: { id: name, order: ORDER, label },
    View: SettingsPage,
    props: { form },
  })
}
