// Files that would take gigabytes to read, given to a DSH that may ask for 1 GB.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { CAN_CAP_DATA } from '../support/host/cap.mjs'
import { makeProject, startHost, writeFiles } from '../support/index.mjs'
import { CAP_MEGABYTES, ORDINARY, OVERSIZED, isClearRefusal } from './files/oversized.mjs'
import { BOOKS, odooForFile, ok } from './steps.mjs'

const skipWithoutCap = !CAN_CAP_DATA && 'only Linux can cap the memory of the host'
const startCappedHost = (home) => startHost({ dataCapMegabytes: CAP_MEGABYTES, home })

const [lab, firstHost] = CAN_CAP_DATA ? await Promise.all([odooForFile(19), startCappedHost()]) : []
let host = firstHost
after(() => host?.stop())

const optionsFor = ({ reader }) => ({ skip: skipWithoutCap || (reader.needsOdoo && lab.skip) })

const conversationsByReader = new Map()

/** Starts the host again if a file has ended it, so that such a file fails only its own test. */
async function conversationFor(reader) {
  if (!host.isAlive()) {
    await host.stop()
    host = await startCappedHost(host.home)
    conversationsByReader.clear()
  }
  if (!conversationsByReader.has(reader)) {
    const project = makeProject(BOOKS)
    if (reader.needsOdoo) {
      writeFiles(project, { '.sdd/.env': lab.server.envFile({ secret: 'apiKey' }) })
    }
    const agent = await host.conversation(project)
    await reader.setUp?.(agent)
    conversationsByReader.set(reader, agent)
  }
  return conversationsByReader.get(reader)
}

/** Gives the result of reading the file. The host must then answer another call. */
async function readInHost({ reader, path, content }) {
  const agent = await conversationFor(reader)
  writeFiles(agent.project, { [path]: content() })
  try {
    const result = await reader.read(agent, path)
    await ok(agent.call('sdd_checkpoint', { operation: 'list' }))
    return result
  } finally {
    rmSync(join(agent.project, path))
    writeFiles(agent.project, BOOKS)
  }
}

for (const file of ORDINARY) {
  test(`${file.name} is read under the cap`, optionsFor(file), async () => {
    const result = await readInHost(file)
    assert.match(result.text, file.accepted)
    assert.ok(!isClearRefusal(result), result.text)
  })
}

for (const file of OVERSIZED) {
  const outcome = file.accepted ? 'read or refused' : 'refused'
  test(`${file.name} is ${outcome}, and the host goes on`, optionsFor(file), async () => {
    const result = await readInHost(file)
    const isRight = isClearRefusal(result) || file.accepted?.test(result.text)
    assert.ok(isRight, result.text.slice(0, 2000))
  })
}
