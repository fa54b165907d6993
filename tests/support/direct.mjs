// The packed addon without the host, for tests and benchmarks that need thousands of calls or must
// kill the process. A call takes the shim's path: guard, run, observe.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { ADDON_PATH } from '../../scripts/lib/addon.mjs'
import { run } from '../../scripts/lib/run.mjs'
import { scratchFolder, writeFiles } from './folders.mjs'
import { packedPlugin } from './tarball.mjs'

/** The path of the addon inside a tarball. */
export async function addonOf(tarball) {
  const cwd = scratchFolder('addon')
  await run('tar', ['-xzf', tarball ?? (await packedPlugin())], { cwd })
  return join(cwd, 'package', ADDON_PATH)
}

/**
 * Starts the core with its state and config in `home`. It reads its environment only when it
 * starts.
 */
function startCore(Core, home) {
  const variables = {
    XDG_STATE_HOME: join(home, 'state'),
    XDG_CONFIG_HOME: join(home, 'config'),
    ODOO_SDD_ENV_FILE: '',
  }
  const original = { ...process.env }
  Object.assign(process.env, variables)
  const core = Core.start()
  for (const name of Object.keys(variables)) {
    if (name in original) process.env[name] = original[name]
    else delete process.env[name]
  }
  return core
}

/**
 * The callbacks that play the person and the judge during one call, and the prompts that they get.
 */
function scriptedHost({ answer = 'approve', judge } = {}) {
  const prompts = []
  const reply = (value) => JSON.stringify({ value })

  async function approve(question) {
    const prompt = { text: JSON.parse(question) }
    prompts.push(prompt)
    const given = typeof answer === 'function' ? await answer(prompt) : answer
    return reply(given === 'approve' ? 'approved' : 'rejected')
  }

  const requests = async () => reply({ typed: ['Start.'], interview: [] })
  const callbacks = { approve, requests }
  if (judge) callbacks.delegate = async (brief) => reply(await judge(JSON.parse(brief)))
  return { callbacks, prompts }
}

/** A conversation with a plugin of its own. The person approves unless `answer` says otherwise. */
export function directChat(options) {
  const {
    addon,
    project,
    home = scratchFolder('home'),
    settings = {},
    conversation = 'direct',
  } = options
  const { Core, Cancellation } = createRequire(import.meta.url)(addon)
  const core = startCore(Core, home)
  core.configure(JSON.stringify(settings))
  const caller = JSON.stringify({ conversation, cwd: project })

  async function call(name, args, script) {
    const { callbacks, prompts } = scriptedHost(script)
    const observe = (error) =>
      core.observe(caller, JSON.stringify({ tool: name, callId: 'call', arguments: args, error }))

    const denial = core.guard(caller, 'call', name, args)
    if (denial) {
      await observe(denial)
      return { isError: true, text: denial, prompts }
    }
    const cancellation = new Cancellation()
    const json = await core.call(
      caller,
      'call',
      name,
      JSON.stringify(args),
      callbacks,
      cancellation,
    )
    await observe()
    return { isError: false, text: Core.text(name, json), value: JSON.parse(json), prompts }
  }

  /**
   * Makes the call in a process that ends at its `step`th durable step. False if the call has fewer
   * steps.
   */
  function crashDuring(faultsAddon, step, name, args) {
    const script = `import { directChat } from ${JSON.stringify(import.meta.url)}
      await directChat(${JSON.stringify({ ...options, home, addon: faultsAddon })}).call(${JSON.stringify(name)}, ${JSON.stringify(args)})`
    const env = { ...process.env, ODOO_SDD_CRASH_AT: String(step) }
    const { signal, status, stderr } = spawnSync(
      process.execPath,
      ['--input-type=module', '-e', script],
      { env, encoding: 'utf8' },
    )
    if (signal !== 'SIGABRT' && status !== 0) {
      throw new Error(`the call failed by itself: ${stderr}`)
    }
    return signal === 'SIGABRT'
  }

  const guard = (name, args) => core.guard(caller, 'asked', name, args)

  /** Writes a file as the host's tool does. False if the guard denies that. */
  async function write(path, content) {
    const args = { file_path: path, content }
    if (core.guard(caller, 'write', 'write', args)) return false
    writeFiles(project, { [path]: content })
    await core.observe(caller, JSON.stringify({ tool: 'write', callId: 'write', arguments: args }))
    return true
  }

  return {
    project,
    home,
    call,
    write,
    crashDuring,
    guard,
    panel: async () => JSON.parse(await core.panel(caller, '{}')),
    mayEdit: (path) => !guard('write', { file_path: path, content: '' }),
  }
}

/** Numbers that are the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0
  /** The next number of a linear congruential generator, from 0 up to but not including 1. */
  function next() {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
  const below = (limit) => Math.floor(next() * limit)
  return { below, chance: (odds) => next() < odds, pick: (items) => items[below(items.length)] }
}
