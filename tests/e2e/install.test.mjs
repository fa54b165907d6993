// Getting the plugin: a release's prebuilt packages, a profile that has the TypeScript plugin too, and the manual's links.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, readFileSync, readdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { basename, dirname, join } from 'node:path'
import { describe, test } from 'node:test'
import { REPOSITORY, run } from '../../scripts/lib/run.mjs'
import {
  addonOf,
  createHome,
  makeProject,
  packedPlugin,
  scratchFolder,
  writeFiles,
} from '../support/index.mjs'
import { close, listen } from '../support/loopback.mjs'
import { SPEC, exists, hostForTest, ok, outputWithoutPlugin, phase } from './steps.mjs'

const NAME = 'dsh-odoo-sdd-rs'
const tarball = await packedPlugin()

const text = (...path) => readFileSync(join(...path), 'utf8')
const manifestIn = (folder) => JSON.parse(text(folder, 'package.json'))
const plugin = (home, ...args) => home.plugin('web', ...args)

async function pack(folder) {
  const file = join(scratchFolder('packed'), 'package.tgz')
  await run('tar', ['-czf', file, basename(folder)], { cwd: dirname(folder) })
  return file
}

async function assertWorks(t, options) {
  const agent = await (await hostForTest(t, options)).conversation(makeProject())
  await ok(phase(agent, 'init'))
  assert.ok(exists(agent, `specs/${SPEC}/spec.md`))
}

describe('a release', () => {
  // From the workflow, so that its list and the script's cannot part.
  const platforms = [
    ...text(REPOSITORY, '.github/workflows/release.yml').matchAll(/\{ platform: ([\w-]+)/g),
  ].map(([, name]) => name)
  const abi = {
    linux: process.report.getReport().header.glibcVersionRuntime ? '-gnu' : '-musl',
    win32: '-msvc',
  }[process.platform]
  const here = `${process.platform}-${process.arch}${abi ?? ''}`

  /** Runs the script. Only this machine's addon is real. */
  async function layOut(built = platforms) {
    const addons = makeProject(
      Object.fromEntries(
        built.map((platform) => [`odoo_sdd.${platform}.node`, 'for another machine']),
      ),
    )
    copyFileSync(await addonOf(tarball), join(addons, `odoo_sdd.${here}.node`))
    const out = join(scratchFolder('release'), 'out')
    const env = {
      ...process.env,
      GITHUB_SERVER_URL: 'https://git.example',
      GITHUB_REPOSITORY: 'owner/plugin',
    }
    await run(process.execPath, ['scripts/prebuilds.mjs', tarball, addons, out], {
      env,
      capture: 'both',
    })
    return [join(out, 'main'), ...platforms.map((platform) => join(out, 'platforms', platform))]
  }

  /** A registry on loopback that holds these packages. `fetched` names those whose tarball was asked for. */
  async function registryOf(t, folders) {
    const routes = new Map()
    const fetched = []
    const server = createServer(({ url }, response) => {
      if (url.endsWith('.tgz')) fetched.push(basename(url, '.tgz'))
      response.writeHead(routes.has(url) ? 200 : 404).end(routes.get(url))
    })
    const url = await listen(server)
    t.after(() => close(server))
    for (const folder of folders) {
      const { name, version, ...rest } = manifestIn(folder)
      const bytes = readFileSync(await pack(folder))
      const dist = {
        tarball: `${url}/${name}.tgz`,
        integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
      }
      const versions = { [version]: { name, version, ...rest, dist } }
      routes.set(`/${name}.tgz`, bytes)
      routes.set(
        `/${name}`,
        JSON.stringify({
          name,
          'dist-tags': { latest: version },
          versions,
          time: { [version]: '2020-01-01T00:00:00Z' },
        }),
      )
    }
    return { url, fetched }
  }

  test('has every platform, and each package names its origin', async () => {
    const [main, ...others] = (await layOut()).map(manifestIn)
    assert.deepEqual(
      main.optionalDependencies,
      Object.fromEntries(others.map(({ name }) => [name, main.version])),
    )
    assert.equal(main.scripts, undefined)
    for (const { repository } of [main, ...others]) {
      assert.equal(repository.url, 'git+https://git.example/owner/plugin.git')
    }
    await assert.rejects(layOut([here]), /lacks odoo_sdd\..*A release has every platform/)
  })

  test("installs only this machine's addon, runs on it, and says what is wrong with it", async (t) => {
    const { url, fetched } = await registryOf(t, await layOut())
    const home = await createHome()
    writeFiles(home.root, { '.npmrc': `registry=${url}/\n` })
    await plugin(home, 'add', NAME)
    assert.deepEqual(fetched.toSorted(), [NAME, `${NAME}-${here}`])
    const modules = join(home.env.DSH_HOME, 'profiles/web/node_modules')
    assert.ok(!existsSync(join(modules, NAME, 'js/odoo_sdd.node')))

    const installed = { home: { ...home, addPlugin() {} } }
    await assertWorks(t, installed)

    const prebuilt = join(modules, `${NAME}-${here}`)
    const manifest = manifestIn(prebuilt)
    rmSync(prebuilt, { recursive: true })
    assert.match(
      await outputWithoutPlugin(installed),
      new RegExp(`has no native addon.*${NAME}-${here} is not installed`),
    )
    writeFiles(prebuilt, { 'package.json': { ...manifest, version: '0.0.1' } })
    assert.match(await outputWithoutPlugin(installed), /has no native addon.*is at 0\.0\.1, not /)
  })
})

describe('beside the TypeScript plugin', () => {
  const troubleshooting = () => text(REPOSITORY, 'docs/troubleshooting.md')

  /** A stand-in, with that plugin's package name and one of its tools. */
  const rival = (id) =>
    pack(
      makeProject({
        'package.json': {
          name: 'dsh-odoo-sdd',
          version: '0.14.0',
          type: 'module',
          main: 'index.js',
          dsh: { bundle: { patch: './cordis.patch.yml' } },
        },
        'cordis.patch.yml': [{ insert: [{ id, name: 'dsh-odoo-sdd' }] }],
        'index.js': `import { defineTool } from '@deepseek-ai/dsh-tools'
        export const name = 'odoo-sdd'
        export const inject = ['tools']
        export function apply(ctx) {
          const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
          ctx.tools.register(defineTool({ name: 'sdd_phase', description: 'A stand-in', parameters: {}, output, execute: async () => '' }))
        }`,
      }),
    )

  async function homeWith(...packages) {
    const home = await createHome()
    for (const file of packages) await home.addPlugin('web', file)
    return home
  }

  const BOTH =
    'dsh-odoo-sdd and dsh-odoo-sdd-rs are both in this profile, and their tools have the same names. Remove one'

  for (const order of ['first', 'second']) {
    test(`with a row of its own, added ${order}, DSH prints a message whose remedy works`, async (t) => {
      const both = [await rival('renamed'), tarball]
      const home = await homeWith(...(order === 'first' ? both : both.toReversed()))
      assert.match(await outputWithoutPlugin({ home }), new RegExp(BOTH))
      assert.ok(troubleshooting().includes(BOTH))

      await plugin(home, 'remove', 'dsh-odoo-sdd')
      await assertWorks(t, { home })
    })
  }

  test('in the same row, this plugin runs if it was added last', async (t) => {
    await assertWorks(t, { home: await homeWith(await rival('odoo-sdd'), tarball) })
  })

  test('in the same row and added last, it hides this plugin until it is removed', async (t) => {
    const home = await homeWith(tarball, await rival('odoo-sdd'))
    await outputWithoutPlugin({ home })
    await plugin(home, 'remove', 'dsh-odoo-sdd')
    await assertWorks(t, { home })
  })

  test('a row of it that is disabled does no harm', async (t) => {
    const home = await createHome()
    await home.addPlugin('web', await rival('renamed'))
    await assertWorks(t, { home, patch: [{ id: 'renamed', disabled: true }] })
  })
})

test('every relative link of the manual leads to a file, and to a heading in it', () => {
  const prose = (file) => text(file).replace(/^```[^]*?^```/gm, '')
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-')
  const anchors = (file) =>
    [...prose(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => slug(heading))
  const pagesIn = (folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.md'))
      .map((name) => join(folder, name))

  const broken = [REPOSITORY, join(REPOSITORY, 'docs')].flatMap(pagesIn).flatMap((page) =>
    [
      ...prose(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/(?:\]\(|\b(?:src|srcset)=")(?!\w+:)([^)"#\s]*)(?:#([^)"\s]+))?[)"]/g),
    ]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page
        return !existsSync(target) || (anchor && !anchors(target).includes(anchor))
      })
      .map(([link]) => `${basename(page)}: ${link}`),
  )
  assert.deepEqual(broken, [])
})
