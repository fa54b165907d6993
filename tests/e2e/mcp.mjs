// What the tests of the MCP server share.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { makeProject } from '../support/index.mjs'
import { McpChat } from '../support/mcp.mjs'
import { Person } from '../support/person.mjs'
import { installCommand } from '../support/tarball.mjs'
import { BOOKS, phase } from './steps.mjs'

const command = await installCommand()

export const newPerson = (options) => new Person(command, options)

/** A conversation in a new project that has one module, and the person who has opened it. */
export async function openChat(t, { files, person = newPerson(), ...options } = {}) {
  const chat = await McpChat.open(t, person, makeProject({ ...BOOKS, ...files }), options)
  return Object.assign(chat, { person })
}

const BUG = {
  mode: 'bug',
  detail: 'In the module books, a late book costs 1. It should cost 2.',
  acceptance: [{ text: 'A late book costs 2', layer: 'manual' }],
}

/** Its one question opens WRITE_CODE. */
export const startBug = (agent, options, more) =>
  phase(agent, 'start', { ...BUG, ...more }, options)

/** Waits for something that the server does by itself. */
export async function until(isSo) {
  for (let tries = 0; !isSo(); tries += 1) {
    assert.ok(tries < 3000, `it never became true: ${isSo}`)
    await sleep(20)
  }
}

/** Calls until a result tells of an earlier call, and gives that result. */
export async function newsOf(agent) {
  for (let tries = 0; tries < 500; tries += 1) {
    const result = await phase(agent, 'status')
    if (result.text.includes('Your earlier call')) return result
  }
  return assert.fail('no result has told of the earlier call')
}
