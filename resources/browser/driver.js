// Runs first in each page that the plugin opens. It notes all that goes wrong, and drives Odoo's web
// client. Each function of `sddDriver` gives what has gone wrong since the last one.
;(() => {
  /** A step that has not come to rest after this long has failed. */
  const PATIENCE_MS = 40_000
  /** The page is at rest when it has started no request for this long. */
  const QUIET_MS = 30
  /** Odoo waits up to 300 ms after a click before it searches. */
  const DROPDOWN_MS = 450
  /** How long a web client that has logged an error may still take to start. */
  const START_MS = 6000
  const NEVER_ANSWERED = /\/(longpolling|bus|websocket)\//

  /** @type {any} */
  const page = window
  /** @type {string[]} */
  let errors = []
  let openRequests = 0
  let startedRequests = 0
  /** @type {number | undefined} The first record that the last list has shown. */
  let firstId

  /** @param {number} ms */
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve))

  /**
   * Owl wraps an error in others, and the innermost has the cause.
   * @param {any} thrown
   * @returns {string}
   */
  function describe(thrown) {
    if (thrown?.cause instanceof Error) return describe(thrown.cause)
    if (thrown instanceof Error) {
      const frames = thrown.stack?.match(/\n +at .*/g) ?? []
      return `${thrown.name}: ${thrown.message}${frames.join('')}`
    }
    return Array.isArray(thrown) ? thrown.map(describe).join(', ') : String(thrown)
  }

  /**
   * The plugin sees a failed request itself, and a promise that Odoo rejects with no error is its way
   * to stop.
   * @param {any} thrown
   */
  function note(thrown) {
    const text = describe(thrown)
    if (thrown instanceof Error && !/^RPC_ERROR|ResizeObserver/.test(text)) errors.push(text)
  }

  window.addEventListener('error', (event) => note(event.error))
  window.addEventListener('unhandledrejection', (event) => note(event.reason))

  const { error: logError, warn: logWarning } = console
  console.error = (...parts) => {
    const text = parts.map(describe).join(' ')
    // Odoo logs once more what it has caught.
    const isRepeated = errors.some((known) => text.includes(known.split('\n')[0]))
    if (!isRepeated && !/RPC_ERROR|secondary error/.test(text)) errors.push(text)
    logError(...parts)
  }
  console.warn = (...parts) => {
    const text = parts.map(describe).join(' ')
    if (/^(Missing widget|(Missing|Failed) (dependencies|modules))/.test(text)) errors.push(text)
    logWarning(...parts)
  }

  /**
   * Returns the function to call when the request has ended.
   * @param {unknown} url
   */
  function countRequest(url) {
    if (NEVER_ANSWERED.test(String(url))) return () => {}
    openRequests += 1
    startedRequests += 1
    return () => {
      openRequests -= 1
    }
  }

  const { open, send } = XMLHttpRequest.prototype
  /** @type {WeakMap<XMLHttpRequest, string>} */
  const urls = new WeakMap()
  /** @param {any[]} args */
  XMLHttpRequest.prototype.open = function (...args) {
    urls.set(this, String(args[1]))
    Reflect.apply(open, this, args)
  }
  XMLHttpRequest.prototype.send = function (body) {
    const url = urls.get(this) ?? ''
    this.addEventListener('loadend', countRequest(url))
    if (/web_search_read|dataset\/search_read/.test(url)) {
      this.addEventListener('load', () => {
        firstId ??= Number(/"records": ?\[\{"id": ?(\d+)/.exec(this.responseText)?.[1]) || undefined
      })
    }
    send.call(this, body)
  }
  const { fetch: plainFetch } = window
  window.fetch = (url, options) => plainFetch(url, options).finally(countRequest(url))

  async function rest() {
    const deadline = Date.now() + PATIENCE_MS
    let seen = -1
    while ((openRequests > 0 || seen !== startedRequests) && Date.now() < deadline) {
      seen = startedRequests
      await sleep(QUIET_MS)
      await nextFrame()
    }
  }

  /**
   * @param {() => unknown} isSo
   * @param {number} ms
   */
  async function until(isSo, ms) {
    const deadline = Date.now() + ms
    while (!isSo() && Date.now() < deadline) await sleep(10)
    return Boolean(isSo())
  }

  /** The function that runs an action, once the web client has started. */
  function actionRunner() {
    const services = page.odoo?.__WOWL_DEBUG__?.root?.env.services
    if (services) return services.action.doAction
    const client = page.odoo?.__DEBUG__?.services['web.web_client']
    if (!client?.action_manager || !document.querySelector('.o_main_navbar')) return undefined
    /**
     * Odoo 14 has other names for the options.
     * @param {unknown} action
     * @param {any} options
     */
    return (action, options) =>
      client.do_action(action, {
        clear_breadcrumbs: true,
        viewType: options?.viewType,
        resID: options?.props?.resId,
        additional_context: options?.additionalContext,
      })
  }

  /**
   * @param {string} model
   * @param {string} method
   * @param {unknown[]} args
   * @param {object} kwargs
   */
  async function call(model, method, args, kwargs) {
    const response = await fetch(`/web/dataset/call_kw/${model}/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ params: { model, method, args, kwargs } }),
    })
    return (await response.json()).result
  }

  /** @param {object} [more] */
  async function report(more) {
    await rest()
    // Odoo 14 shows a style error, and some others, in a dialog alone.
    const dialog = document.querySelector('.modal .o_error_detail, .modal pre:not([class])')
    const isStyle = /style/i.test(dialog?.closest('.modal')?.querySelector('h4')?.innerText ?? '')
    if (dialog && isStyle) errors.push(`Style error: ${dialog.textContent}`)
    const seen = errors.map((text) => text.slice(0, 3000).toWellFormed())
    errors = []
    return { errors: seen, ...more }
  }

  /**
   * @param {{ model: string, hasGetViews: boolean }} order
   * @param {number | null} view
   * @param {string} type
   */
  async function archOf({ model, hasGetViews }, view, type) {
    const oldType = type === 'list' ? 'tree' : type
    const arch = hasGetViews
      ? (await call(model, 'get_views', [[[view ?? false, type]]], {}))?.views[type].arch
      : (await call(model, 'fields_view_get', [view ?? false, oldType], {}))?.arch
    return new DOMParser().parseFromString(arch ?? '<none/>', 'text/xml').documentElement
  }

  /** @param {string} model */
  const anyRecord = async (model) => (await call(model, 'search', [[]], { limit: 1 }))?.[0]

  /** @param {Element} element */
  const isVisible = (element) => element.getClientRects().length > 0

  page.sddDriver = {
    /** For a page that is not the web client. */
    look: () => report(),

    async start() {
      // A client that has failed to start shows that long before the time is up.
      await until(() => actionRunner() || errors.length > 0, PATIENCE_MS)
      await rest()
      return report({ isReady: await until(actionRunner, START_MS) })
    },

    /**
     * `model` asks for one of its records, and the form is a new one without it.
     * @param {{ action: unknown, viewType?: string, context: object, model?: string }} order
     */
    async open({ action, viewType, context, model }) {
      const resId = model && (firstId ?? (await anyRecord(model)))
      if (model && !resId) return report({ hasNoRecord: true })
      const run = actionRunner()
      if (document.querySelector('.modal')) await run({ type: 'ir.actions.act_window_close' })
      let hasEnded = false
      const options = { viewType, additionalContext: context, props: resId ? { resId } : {} }
      Promise.resolve(run(action, { ...options, clearBreadcrumbs: true }))
        .catch(note)
        .finally(() => {
          hasEnded = true
        })
      // An action that has failed, or that opens a dialog, may never end.
      const hasDialog = () => document.querySelector('.modal, .o_error_dialog')
      if (!(await until(() => hasEnded || errors.length > 0 || hasDialog(), PATIENCE_MS))) {
        errors.push(`The screen has not opened in ${PATIENCE_MS / 1000} seconds.`)
      }
      return report()
    },

    forgetRecord() {
      firstId = undefined
      return { errors: [] }
    },

    /** @param {{ model: string }} order */
    firstRecord: async ({ model }) => report({ id: await anyRecord(model) }),

    /**
     * Odoo takes the button New out of a view for a user who may not create.
     * @param {{ model: string, views: [number | null, string][], hasGetViews: boolean }} order
     */
    async offersNew(order) {
      let isOffered = true
      for (const [view, type] of order.views) {
        if (!['form', 'list', 'kanban'].includes(type)) continue
        const arch = await archOf(order, view, type)
        isOffered &&= !/^(0|false)$/i.test(arch.getAttribute('create') ?? '')
      }
      return report({ isOffered })
    },

    /**
     * The filters, groupings and fields of a search view.
     * @param {{ model: string, view: number | null, hasGetViews: boolean }} order
     */
    async searches(order) {
      const arch = await archOf(order, order.view, 'search')
      const nodes = arch.querySelectorAll('filter[name], search > field, group > field')
      const types = await call(order.model, 'fields_get', [], { attributes: ['type'] })
      const fieldNames = [...arch.querySelectorAll('field')].map((node) => node.getAttribute('name'))
      const items = []
      for (const node of nodes) {
        const name = node.getAttribute('name') ?? ''
        const isText = ['char', 'text'].includes(types?.[name]?.type)
        if (node.hasAttribute('invisible') || (node.tagName === 'field' && !isText)) continue
        // Such a grouping is a submenu of the properties that exist.
        const grouped = node.getAttribute('context')?.match(/group_by['"]\s*:\s*['"](\w+)/)?.[1] ?? ''
        if (types?.[grouped]?.type === 'properties') continue
        const isField = node.tagName === 'field'
        let context = { [`search_default_${name}`]: /** @type {unknown} */ (isField ? 'a' : 1) }
        // A default of that name would also search in the field.
        if (!isField && fieldNames.includes(name)) {
          if (!grouped) continue
          context = { group_by: [grouped] }
        }
        items.push({ name, label: node.getAttribute('string') ?? name, isField, context })
      }
      return report({ searches: items })
    },

    /** @param {{ index: number }} order */
    async openTab({ index }) {
      const tabs = document.querySelectorAll('.o_form_view .o_notebook .nav-link')
      const tab = /** @type {HTMLElement | undefined} */ ([...tabs].filter(isVisible)[index])
      tab?.click()
      await nextFrame()
      return report({ label: tab?.textContent?.trim() })
    },

    /** The names of the fields on show that have a dropdown of records. */
    dropdowns() {
      const inputs = [...document.querySelectorAll('.o_form_view .o_field_widget[name] input')]
      const names = inputs
        .filter((input) => isVisible(input) && input.matches('[class*="autocomplete"]'))
        .map((input) => input.closest('.o_field_widget[name]')?.getAttribute('name'))
      return { errors: [], names }
    },

    /** @param {{ name: string }} order */
    async openDropdown({ name }) {
      const inputs = document.querySelectorAll(`.o_form_view [name="${CSS.escape(name)}"] input`)
      const input = /** @type {HTMLElement | undefined} */ ([...inputs].find(isVisible))
      const before = startedRequests
      input?.focus()
      input?.click()
      await until(() => startedRequests > before || errors.length > 0, DROPDOWN_MS)
      await rest()
      input?.blur()
      return report()
    },

    text: () => ({ errors: [], text: document.body.innerText.toWellFormed() }),
  }
})()
