// A customer's staging server: nginx with a private certificate, a login and a rate limit, before an
// Odoo that has workers, scheduled actions and its default time limits.
import assert from 'node:assert/strict'
import { after, describe, test } from 'node:test'
import { addonOf, directChat, makeProject, writeFiles } from '../support/index.mjs'
import { STAGING_NAME, startForwardProxy, startNginx } from '../support/odoo/gateway.mjs'
import { functional, is } from './batches.mjs'
import { COMPANION, fineInOdoo, suiteOf, withFine } from './companion.mjs'
import { approve, planned } from './imports.mjs'
import { readyToChange } from './probe.mjs'
import {
  APPROVE,
  SPEC,
  advance,
  checkpoint,
  filesUnder,
  grant,
  granted,
  hostForTest,
  moduleFiles,
  odooForFile,
  ok,
  onDisk,
  onModule,
  phase,
  phaseOnDisk,
  serve,
  startWriting,
  stateInOdoo,
  uniqueName,
  waive,
} from './steps.mjs'

const PASSWORD = 'behind:the-gate'
const LOGIN = `partner:${PASSWORD}`
const PROXY_LOGIN = 'office:way-out-2026'

const addon = await addonOf()
const { server, skip } = await odooForFile(19, { template: COMPANION, needsLab: true })

describe('behind nginx', { skip }, async () => {
  const websocketPort = Number(new URL(server.url).port) - 1
  await server.restart(
    `--workers=2 --max-cron-threads=1 --limit-time-real=120 --proxy-mode --gevent-port=${websocketPort}`,
  )
  const nginx = await startNginx(server.url, LOGIN)
  const proxy = await startForwardProxy(PROXY_LOGIN)
  after(() => Promise.all([nginx.stop(), proxy.stop(), server.restart()]))
  const proxyWithLogin = proxy.url.replace('//', `//${PROXY_LOGIN}@`)
  const direct = `https://localhost:${nginx.port}`
  const throughProxy = `https://${STAGING_NAME}:${nginx.port}`

  const envFile = (url, login = LOGIN) =>
    `${server.envFile({ secret: 'apiKey', url, environment: 'staging' })}ODOO_HTTP_AUTH=${login}\n`

  /** The addon reads these variables when it first connects. */
  function chat({ url = direct, login, files, variables, settings } = {}) {
    const usual = { HTTPS_PROXY: proxyWithLogin, NODE_EXTRA_CA_CERTS: nginx.authority }
    Object.assign(process.env, { ...usual, NO_PROXY: '', ...variables })
    const project = makeProject({ '.sdd/.env': envFile(url, login), ...files })
    return directChat({ addon, project, settings })
  }

  test('each failure to connect names its cause', async () => {
    for (const [network, cause] of [
      [{ variables: { NODE_EXTRA_CA_CERTS: '' } }, /does not trust.*NODE_EXTRA_CA_CERTS/],
      [{ variables: { NODE_EXTRA_CA_CERTS: import.meta.filename } }, /holds no certificate/],
      [{ url: `https://127.0.0.1:${nginx.port}` }, /certificate is not valid/],
      [{ url: server.url.replace('http:', 'https:') }, /does not speak https/],
      [{ login: '' }, /wants a login of its own.*ODOO_HTTP_AUTH=user:password/],
      [{ login: 'partner:not-this-one' }, /does not accept ODOO_HTTP_AUTH/],
      [{ settings: { odooApi: 'json2' } }, /JSON-2 cannot be used with ODOO_HTTP_AUTH/],
      [{ url: throughProxy, variables: { HTTPS_PROXY: proxy.url } }, /proxy wants a login/],
      [{ url: 'https://elsewhere.test' }, /proxy that HTTPS_PROXY names.*NO_PROXY/],
    ]) {
      const agent = chat(network)
      await grant(agent)
      const { value, text } = await agent.call('odoo_connect', {})
      assert.equal(value.connected, false, text)
      assert.match(text, cause)
      assert.doesNotMatch(text, /start Odoo|way-out|the-gate|not-this-one/)
    }
  })

  test('logins that come too fast wait for their turn', async () => {
    const agent = chat()
    await grant(agent)
    const refusedBefore = nginx.count(429)
    const results = await Promise.all([1, 2, 3].map(() => agent.call('odoo_connect', {})))
    assert.deepEqual(
      results.map(({ value }) => value.connected),
      [true, true, true],
    )
    assert.ok(nginx.count(429) > refusedBefore)
  })

  const name = uniqueName()

  test('a module goes to DONE, and loopback goes past the forward proxy', async () => {
    proxy.asked.length = 0
    const agent = chat({
      url: `${direct}/odoo/action-base.open_module_tree?debug=1`,
      settings: { securityReviewRequired: false, documentationPolicy: 'off' },
    })
    await grant(agent)
    await startWriting(agent, { layers: ['server'] })
    const files = (fine) =>
      moduleFiles(name, {
        'models.py': withFine(name, fine, '    summary = fields.Text()\n'),
        ...suiteOf(name, { test_ac1_fine: 'self.assertEqual(book.fine(), 2)' }),
      })
    writeFiles(agent.project, files(1))
    serve(server, agent, name)
    await ok(onModule(agent, 'install', name))
    assert.equal(await fineInOdoo(server, name), 1)

    writeFiles(agent.project, files(2))
    await ok(advance(agent, 'VERIFY'))
    await ok(agent.call('odoo_tests', { operation: 'run', module_dir: `addons/${name}` }))
    await ok(phase(agent, 'succeed'))
    const { text } = await ok(advance(agent, 'DONE'))
    await ok(agent.call('sdd_handoff', { spec_id: SPEC }))

    assert.doesNotMatch(text, /FAILED/)
    assert.match(onDisk(agent, `specs/${SPEC}/handoff.md`), /Passed: .*smoke/)
    assert.deepEqual([phaseOnDisk(agent), await fineInOdoo(server, name)], ['DONE', 2])
    assert.deepEqual(proxy.asked, [])
    const kept = filesUnder(agent.project).filter((path) => path !== '.sdd/.env')
    assert.deepEqual(
      kept.filter((path) => onDisk(agent, path).includes(PASSWORD)),
      [],
    )
  })

  test('5,000 rows, of which 500 are too large for one request, are imported once each', async () => {
    const agent = chat({ url: throughProxy })
    await readyToChange(agent)
    const rows = Array.from({ length: 5000 }, (_, row) => `Book ${row},${'word '.repeat(450)}\n`)
    const fields = { Title: 'name', Summary: 'summary' }
    const model = `x.${name}`
    await planned(agent, 'books.csv', `Title,Summary\n${rows.join('')}`, fields, { model })
    await approve(agent)
    await is('applied', functional(agent, 'apply'), /created 5000/)

    const books = await server.execute(model, 'search_read', [[['name', 'like', 'Book']], ['name']])
    assert.deepEqual([books.length, new Set(books.map((book) => book.name)).size], [5000, 5000])
    assert.ok(nginx.count(413) > 0)
  })

  test('in DSH a module is installed through the forward proxy, and the login stays secret', async (t) => {
    proxy.asked.length = 0
    const env = { HTTPS_PROXY: proxyWithLogin, NODE_EXTRA_CA_CERTS: nginx.authority }
    const host = await hostForTest(t, { env })
    const other = uniqueName()
    const agent = await granted(host, envFile(throughProxy), {
      ...moduleFiles(other),
      'notes.txt': `${PASSWORD} ${Buffer.from(LOGIN).toString('base64')}`,
    })
    await waive(agent)
    await checkpoint(agent)
    serve(server, agent, other)

    const { prompts } = await ok(onModule(agent, 'install', other, [], APPROVE))
    assert.match(prompts[0].text, /load .* and restart Odoo.*environment: staging/s)

    assert.equal(await stateInOdoo(server, other), 'installed')
    assert.deepEqual(new Set(proxy.asked), new Set([STAGING_NAME]))
    assert.match((await agent.bash('cat notes.txt')).text, /^\S*REDACTED\S* \S*REDACTED/)
    assert.ok(!agent.everythingSent().includes(PASSWORD))
  })
})
