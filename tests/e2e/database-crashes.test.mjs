// The plugin, or the companion's worker, is killed in the middle of a database checkpoint or a
// restore. With ODOO_SDD_TEST_STRIDE=1 that happens at every step, on both versions.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { addonOf, addonWithFaults, scratchFolder } from '../support/index.mjs'
import { COMPANION } from './companion.mjs'
import { SCAN, accountedFor, copiesOf, copyDatabase, restoring, withShelf } from './databases.mjs'
import { odooForFile } from './steps.mjs'

const addon = await addonOf()
const faulty = await addonWithFaults()
const STRIDE = Number(process.env.ODOO_SDD_TEST_STRIDE ?? 0)
const labs = { 19: await odooForFile(19, { template: COMPANION, needsLab: true }) }
if (STRIDE) labs[14] = await odooForFile(14, { template: COMPANION, needsLab: true })

const CREATION = { operation: 'create', database: true }

/** Gives `killAt(step)`, which says whether the worker was killed while `work` ran. */
function makeWorkerMortal(server) {
  const countdown = join(scratchFolder('kill'), 'steps')
  const path = join(server.addons, 'sdd_companion/copies/worker.py')
  const mortal = `
def _step():
    file = Path(${JSON.stringify(countdown)})
    if file.exists():
        left = int(file.read_text()) - 1
        file.write_text(str(left))
        if left == 0:
            file.unlink()
            os.kill(os.getpid(), 9)

def _mortal(function):
    return lambda *args: (_step(), function(*args))[1]

Worker._run = _mortal(Worker._run)
for _name in ("add", "give_up_others", "remove"):
    setattr(filestore, _name, _mortal(getattr(filestore, _name)))

`
  writeFileSync(path, readFileSync(path, 'utf8').replace('if __name__', `${mortal}if __name__`))
  return async (step, work) => {
    writeFileSync(countdown, String(step))
    const result = await work()
    const wasKilled = !existsSync(countdown)
    rmSync(countdown, { force: true })
    return wasKilled && result
  }
}

/** A job outlives the plugin, and the server may restart after it. */
async function untilIdle(server) {
  for (let tries = 0; ; tries++) {
    const state = await server.execute('sdd.companion', 'describe_database').catch((error) => {
      if (tries > 200) throw error
    })
    if (state && !state.is_busy) return
    await sleep(300)
  }
}

async function addFile(server, name) {
  const content = Buffer.from(`${name} ${SCAN}`).toString('base64')
  await server.execute('ir.attachment', 'create', [{ name, datas: content, description: 'crash' }])
}

/** The names of the files in the database. Each must have its content. */
async function filesIn(server) {
  const domain = [['description', '=', 'crash']]
  const files = await server.execute('ir.attachment', 'search_read', [domain], {
    fields: ['name', 'datas'],
  })
  for (const { name, datas } of files) assert.equal(atob(datas), `${name} ${SCAN}`)
  return files.map(({ name }) => name).toSorted()
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    const killWorkerAt = server && makeWorkerMortal(server)
    const killers = {
      'the plugin': (agent, step, args) => agent.crashDuring(faulty, step, 'sdd_checkpoint', args),
      'the worker': (agent, step, args) =>
        killWorkerAt(step, () => agent.call('sdd_checkpoint', args)),
    }

    for (const [who, kill] of Object.entries(killers)) {
      test(`${who} is killed during a checkpoint`, async () => {
        const others = await copiesOf(server)
        const { agent } = await withShelf(addon, server)
        let step = 1
        for (
          ;
          await kill(agent, step, CREATION);
          step += STRIDE || (who === 'the plugin' ? 3 : 1)
        ) {
          await untilIdle(server)
          await accountedFor(agent, server, others)
        }
        assert.ok(step > 2, `only ${step} steps were reached`)
      })

      test(`${who} is killed during a restore`, async () => {
        const others = await copiesOf(server)
        const { agent } = await withShelf(addon, server)
        await addFile(server, `kept by ${who}`)
        const copied = await filesIn(server)
        const id = await copyDatabase(agent)
        const outcomes = new Set()
        for (let step = 1; ; step += STRIDE || 3) {
          await addFile(server, `step ${step}`)
          const present = await filesIn(server)
          const replacedBefore = (await accountedFor(agent, server, others)).length
          const killed = await kill(agent, step, restoring(id))
          if (!killed) break
          await untilIdle(server)
          const isRestored = (await accountedFor(agent, server, others)).length > replacedBefore
          assert.deepEqual(await filesIn(server), isRestored ? copied : present, `step ${step}`)
          if (killed.value) assert.equal(killed.value.ok, isRestored, killed.text)
          outcomes.add(isRestored)
        }
        assert.equal(outcomes.size, 2, 'it was killed both before and after the swap')
      })
    }
  })
}
