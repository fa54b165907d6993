// No connection without a grant, the transport for each server and secret, and the credential
// files.
import assert from 'node:assert/strict'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { faults, writeFiles } from '../support/index.mjs'
import {
  APPROVE,
  REJECT,
  checkpoint,
  exists,
  grant,
  granted,
  hostForFile,
  odooForFile,
  proxyFor,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19)
const old = await odooForFile(14)

const COUNT_USERS = { model: 'res.users', method: 'search_count' }
const CALLS_TO_ODOO = [
  ['odoo_connect', {}],
  ['odoo_execute', COUNT_USERS],
  ['odoo_module', { operation: 'info', modules: ['base'] }],
  ['odoo_module', { operation: 'upgrade', modules: ['base'] }],
  ['odoo_errors', {}],
  ['odoo_session', {}],
]

test(
  'the server sees no connection before a grant, after a rejected one, or after a revoked one',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const agent = await host.open({ '.sdd/.env': server.envFile({ url: proxy.url }) })
    await waive(agent)
    await checkpoint(agent)
    const tryEverything = async () => {
      for (const [tool, args] of CALLS_TO_ODOO) {
        assert.match((await agent.call(tool, args)).text, /NOT AUTHORIZED.*mode=authorize/, tool)
      }
    }

    await agent.call('odoo_setup', { mode: 'check' })
    await tryEverything()
    const rejected = await agent.call('odoo_setup', { mode: 'authorize' }, REJECT)
    assert.equal(rejected.value.status, 'not-authorized')
    for (const fact of [proxy.url, server.db, server.username, 'environment: dev', '12 hours']) {
      assert.ok(rejected.prompts[0].text.includes(fact), fact)
    }
    await tryEverything()
    assert.equal(proxy.connections, 0)

    await grant(agent)
    assert.equal((await agent.call('odoo_connect')).value.connected, true)
    const seen = proxy.requests.length
    assert.equal((await agent.call('odoo_setup', { mode: 'revoke' })).value.status, 'revoked')
    await tryEverything()
    assert.equal(proxy.requests.length, seen)
  },
)

for (const [lab, version, secret, transport, route, otherRoute] of [
  [{ server, skip }, 19, 'apiKey', 'JSON2', '/json/2/res.users/search_count', '/jsonrpc'],
  [{ server, skip }, 19, 'password', 'classic JSON-RPC', '/jsonrpc', '/json/2/'],
  [old, 14, 'password', 'classic JSON-RPC', '/jsonrpc', '/json/2/'],
  [old, 14, 'apiKey', 'classic JSON-RPC', '/jsonrpc', '/json/2/'],
]) {
  test(
    `Odoo ${version} with ${secret} is reached over ${transport}, on a kept connection`,
    { skip: lab.skip },
    async (t) => {
      const proxy = await proxyFor(t, lab.server)
      const agent = await granted(host, lab.server.envFile({ url: proxy.url, secret }))

      const { value, text } = await agent.call('odoo_connect')
      assert.match(
        text,
        new RegExp(
          `^Connected to ${version}\\.0\\S* as uid=${value.uid}\\b.*\\nTransport: ${transport}`,
        ),
      )
      assert.deepEqual(
        await lab.server.execute('res.users', 'search', [[['login', '=', lab.server.username]]]),
        [value.uid],
      )
      const counted = await agent.call('odoo_execute', COUNT_USERS)
      assert.equal(
        Number(counted.value.result),
        await lab.server.execute('res.users', 'search_count', [[]]),
      )

      assert.equal(proxy.requests.at(-1).path, route)
      assert.deepEqual(
        proxy.requestsMatching(({ path }) => path.startsWith(otherRoute)),
        [],
      )
      // A request can start just before the last one's connection is back in the pool, so there may
      // be a second.
      assert.ok(proxy.connections < proxy.requests.length)
    },
  )
}

test(
  'a grant lapses when the database, the user or the environment changes',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const envFile = server.envFile({ url: proxy.url })
    const agent = await granted(host, envFile)
    for (const line of [
      'ODOO_DB=other',
      'ODOO_USERNAME=other',
      'ODOO_SDD_ENVIRONMENT=production',
    ]) {
      writeFiles(agent.project, { '.sdd/.env': `${envFile}${line}\n` })
      assert.match((await agent.call('odoo_connect')).text, /NOT AUTHORIZED/, line)
    }
    assert.equal(proxy.connections, 0)
  },
)

test('a target that is swapped while the person decides is not granted', { skip }, async (t) => {
  const shown = await proxyFor(t, server)
  const swapped = await proxyFor(t, server)
  const agent = await host.open({ '.sdd/.env': server.envFile({ url: shown.url }) })
  const answer = () => {
    writeFiles(agent.project, { '.sdd/.env': server.envFile({ url: swapped.url }) })
    return 'approve'
  }
  await agent.call('odoo_setup', { mode: 'authorize' }, { answer })
  assert.match((await agent.call('odoo_connect')).text, /NOT AUTHORIZED/)
  assert.equal(swapped.connections, 0)
})

test(
  'an undeclared environment is shown as production, with the line that declares it',
  { skip },
  async () => {
    const agent = await host.open({ '.sdd/.env': server.envFile({ environment: null }) })
    const { prompts } = await agent.call('odoo_setup', { mode: 'authorize' }, APPROVE)
    assert.match(prompts[0].text, /PRODUCTION.*ODOO_SDD_ENVIRONMENT=dev/s)
  },
)

test(
  'a refused database header never leads to a request that names no database',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    proxy.on(({ headers }) => 'x-odoo-database' in headers, faults.html(404))
    const agent = await granted(host, server.envFile({ url: proxy.url, secret: 'apiKey' }))

    const { value } = await agent.call('odoo_execute', COUNT_USERS)
    assert.equal(Number(value.result), await server.execute('res.users', 'search_count', [[]]))
    assert.deepEqual(
      proxy.requestsMatching('/json/2/').map(({ headers }) => headers['x-odoo-database']),
      [server.db],
    )
    assert.equal(JSON.parse(proxy.requests.at(-1).body).params.args[0], server.db)
  },
)

test(
  'on Odoo Online, the header is left out only where the host name is the database',
  { skip },
  async (t) => {
    for (const [name, goesWithout] of [
      [server.db, true],
      ['other', false],
    ]) {
      const proxy = await proxyFor(t, server)
      proxy.on(
        '/web/version',
        faults.rewrite((answer) => ({ ...answer, version: 'saas~19.1' })),
      )
      proxy.on(({ headers }) => 'x-odoo-database' in headers, faults.html(404))
      const url = proxy.url.replace('127.0.0.1', `${name}.localhost`)
      const agent = await granted(host, server.envFile({ url, secret: 'apiKey' }))

      const { value } = await agent.call('odoo_execute', COUNT_USERS)
      assert.equal(Number(value.result), await server.execute('res.users', 'search_count', [[]]))
      assert.equal(
        proxy.requests.at(-1).path,
        goesWithout ? '/json/2/res.users/search_count' : '/jsonrpc',
      )
    }
  },
)

test(
  "a database that does not exist is an error, though the server's only one would answer",
  { skip },
  async () => {
    for (const secret of ['apiKey', 'password']) {
      const agent = await granted(host, `${server.envFile({ secret })}ODOO_DB=no_such_database\n`)
      const { value, text } = await agent.call('odoo_connect')
      assert.equal(value.connected, false)
      assert.match(text, /ODOO_DB/)
    }
  },
)

test('a redirect is reported and not followed', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const elsewhere = await proxyFor(t, server)
  const agent = await granted(host, server.envFile({ url: proxy.url }))
  await agent.call('odoo_connect')
  proxy.on('', faults.answer(307, '', { location: `${elsewhere.url}/jsonrpc` }))

  for (const [tool, args] of [['odoo_execute', COUNT_USERS], ['odoo_session'], ['odoo_connect']]) {
    assert.match((await agent.call(tool, args)).text, /redirects are not followed.*ODOO_URL/, tool)
  }
  assert.equal(elsewhere.connections, 0)
})

test(
  'a wrong password is presented once, so retries cannot lock the user out',
  { skip },
  async (t) => {
    const proxy = await proxyFor(t, server)
    const agent = await granted(
      host,
      `${server.envFile({ url: proxy.url })}ODOO_PASSWORD=not-the-password\n`,
    )
    for (const tool of ['odoo_connect', 'odoo_connect', 'odoo_errors']) {
      assert.match((await agent.call(tool)).text, /authentication failed/)
    }
    assert.equal(proxy.requestsMatching('not-the-password').length, 1)

    writeFiles(agent.project, { '.sdd/.env': server.envFile({ url: proxy.url }) })
    assert.equal((await agent.call('odoo_connect')).value.connected, true)
  },
)

test('an awkward password is read as typed, in each encoding of the file', { skip }, async () => {
  const login = `awkward-${Date.now()}`
  const password = String.raw`a $HOME #b "c" 'd' \n=é`
  const uid = await server.execute('res.users', 'create', [{ name: login, login, password }])
  const lines = [
    `ODOO_URL=${server.url}`,
    `ODOO_DB=${server.db}`,
    `ODOO_USERNAME=${login}`,
    `ODOO_PASSWORD=${password}`,
  ]
  for (const content of [
    `\uFEFF${lines.join('\r\n')}\r\n`,
    Buffer.from(`\uFEFF${lines.join('\r\n')}`, 'utf16le'),
    lines.map((line) => `export ${line}\n`).join(''),
  ]) {
    const agent = await granted(host, content)
    const { value, text } = await agent.call('odoo_connect')
    assert.equal(value.uid, uid, text)
  }
})

test(
  'set-up writes a private file for the person to complete, and a newline adds no line to it',
  { skip },
  async () => {
    const agent = await host.open()
    const target = {
      mode: 'interactive',
      scope: 'project',
      url: server.url,
      db: server.db,
      username: server.username,
    }
    for (const key of ['url', 'db', 'username']) {
      const { value } = await agent.call('odoo_setup', {
        ...target,
        [key]: `${target[key]}\nODOO_SDD_ENVIRONMENT=dev`,
      })
      assert.equal(value.status, 'needs-setup', key)
      assert.ok(!exists(agent, '.sdd/.env'))
    }

    assert.equal((await agent.call('odoo_setup', target)).value.status, 'needs-secret')
    assert.equal(statSync(join(agent.project, '.sdd/.env')).mode & 0o777, 0o600)
    assert.match((await agent.call('odoo_connect')).text, /^NEEDS_SECRET/)
  },
)

for (const [lab, pages] of [
  [{ server, skip }, ['/odoo', '/odoo/action-base.open_module_tree/7?debug=1', '/web/login']],
  [old, ['/web#action=5&cids=1', '/web/login?db=shop']],
]) {
  test(`a URL from the browser works, such as ${pages[0]}`, { skip: lab.skip }, async () => {
    for (const page of pages) {
      const agent = await granted(host, lab.server.envFile({ url: lab.server.url + page }))
      const { text } = await agent.call('odoo_session', {})
      assert.ok(text.includes(`on ${lab.server.url}. `), text)
      assert.match((await agent.call('odoo_execute', COUNT_USERS)).text, /OK\s+\d/)
    }
  })
}

test('a server under /odoo is never taken for the one at the root', { skip }, async (t) => {
  const proxy = await proxyFor(t, server)
  const isUnderPath = ({ path }) => path.startsWith('/odoo/')
  const agent = await granted(host, server.envFile({ url: `${proxy.url}/odoo` }))
  proxy.on(isUnderPath, faults.html(502))
  assert.match((await agent.call('odoo_connect')).text, /HTTP 502.*limit_time_real/)

  proxy.clearRules()
  proxy.on(isUnderPath, (forward, { path }) => forward({ path: path.slice('/odoo'.length) }))
  assert.match((await agent.call('odoo_execute', COUNT_USERS)).text, /OK\s+\d/)
  assert.ok(proxy.requests.every(isUnderPath))
})

test(
  'a key that Odoo refuses may have expired, and JSON-2 takes no password',
  { skip },
  async () => {
    const withKey = server.envFile({ secret: 'apiKey' }).replace(server.apiKey, '0'.repeat(40))
    for (const [envFile, odooApi, cause] of [
      [withKey, 'auto', /may have expired.*one day/],
      [withKey, 'jsonrpc', /may have expired.*one day/],
      [
        server.envFile(),
        'json2',
        /takes only an API key, and the credential file gives a password/,
      ],
    ]) {
      const agent = await granted(host, envFile)
      await agent.call('odoo_config', { mode: 'set', odooApi }, { answer: 'approve' })
      assert.match((await agent.call('odoo_connect')).text, cause)
    }
  },
)
