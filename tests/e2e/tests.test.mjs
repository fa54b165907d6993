// odoo_tests: a module's tests run on the server, and what they show is recorded.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  USES_LAB,
  addonOf,
  changedHost,
  directChat,
  scratchFolder,
  odooSource,
  writeFiles,
} from '../support/index.mjs'
import { COMPANION, fineInOdoo, installByHand, suiteOf, withFine } from './companion.mjs'
import { assertTestsRunAsJob, awaitOutput, jobIn } from './jobs.mjs'
import {
  APPROVE,
  NEEDS_SPEC,
  SPEC,
  advance,
  denied,
  forEachVersion,
  granted,
  hostForFile,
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
  writeAll,
} from './steps.mjs'

const host = await hostForFile()
const labs = await forEachVersion((version) => odooForFile(version, { template: COMPANION }))

const PLAN = `specs/${SPEC}/test-plan.md`
const inModule = (name, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`addons/${name}/${path}`, text]))

/**
 * An autonomous project with a module whose `fine()` gives 1. `files(name)` are its other files.
 */
async function project(server, files = () => ({}), ownHost = host) {
  const name = uniqueName()
  const agent = await granted(
    ownHost,
    server.envFile({ secret: 'apiKey' }),
    moduleFiles(name, { 'models.py': withFine(name, 1), ...files(name) }),
  )
  await ok(
    agent.call(
      'odoo_config',
      {
        mode: 'set',
        autonomy: 'autonomous',
        securityReviewRequired: false,
        documentationPolicy: 'off',
      },
      APPROVE,
    ),
  )
  serve(server, agent, name)
  return {
    agent,
    name,
    tests: (operation, args) =>
      agent.call('odoo_tests', { operation, module_dir: `addons/${name}`, ...args }),
  }
}

/** A test that starts a process of its own session, writes down both ids in `file`, and hangs. */
const hanging = (file) => `child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open("${file}", "w") as file:
            file.write("%d %d" % (child.pid, __import__("os").getpid()))
        time.sleep(600)
        self.assertTrue(book)`

function assertEnded(file) {
  const isAlive = (id) =>
    existsSync(`/proc/${id}/stat`) && !/\) Z /.test(readFileSync(`/proc/${id}/stat`, 'utf8'))
  assert.deepEqual(readFileSync(file, 'utf8').split(' ').filter(isAlive), [])
}

for (const [version, { server, skip }] of Object.entries(labs)) {
  describe(`Odoo ${version}`, { skip }, () => {
    test('a bug goes red, is fixed, goes green and reaches DONE on recorded evidence alone', async () => {
      const { agent, name, tests } = await project(server)
      await installByHand(server, name)
      await denied(tests('run'), NEEDS_SPEC)
      await startWriting(agent, { mode: 'bug', layers: ['server'] })
      await writeAll(
        agent,
        inModule(name, suiteOf(name, { test_ac1_fine: 'self.assertEqual(book.fine(), 2)' })),
      )
      const red = (await tests('run')).value
      assert.deepEqual([red.ok, red.passed, red.failed, red.skipped], [false, 0, 1, 0], red.detail)
      const failure = {
        outcome: 'failed',
        file: `addons/${name}/tests/test_books.py`,
        line: 12,
        message: 'AssertionError: 1 != 2',
        frames: [`addons/${name}/tests/test_books.py:12`],
      }
      assert.deepEqual(red.tests, [{ name: 'TestBooks.test_ac1_fine', ...failure }])
      assert.match(onDisk(agent, PLAN), /red \(recorded\)/)

      await ok(agent.edit(`addons/${name}/models.py`, 'return 1', 'return 2'))
      await ok(advance(agent, 'VERIFY'))
      await ok(tests('run'))
      await ok(phase(agent, 'succeed'))

      await ok(agent.bash(`echo '# later' >> addons/${name}/models.py`))
      assert.match((await phase(agent, 'succeed')).text, /REFUSED[^]*AC1: STALE/)
      await ok(tests('run'))
      await ok(phase(agent, 'succeed'))
      await ok(onModule(agent, 'upgrade', name))
      assert.deepEqual((await ok(advance(agent, 'DONE'))).prompts, [])
      assert.deepEqual([phaseOnDisk(agent), await fineInOdoo(server, name)], ['DONE', 2])
      assert.match(onDisk(agent, PLAN), /failed first/)
    })

    test('no test, a stub, a skipped test and one that asserts nothing prove nothing', async () => {
      const { agent, name, tests } = await project(server)
      await startWriting(agent, { layers: ['server', 'server', 'server', 'server'] })
      assert.match((await tests('run')).text, /^NOT PASSED: 0 passed[^]*proves nothing/)
      assert.equal(await stateInOdoo(server, name), 'installed')

      await writeAll(
        agent,
        inModule(
          name,
          suiteOf(name, {
            test_ac1_skipped: 'self.skipTest("later")\n        self.assertTrue(book)',
            test_ac2_idle: 'book.fine()',
            test_ac3_sound: 'self.assertEqual(book.fine(), 1)',
          }),
        ),
      )
      assert.deepEqual(
        (await tests('plan')).value.findings.map(({ message }) => /AC\d/.exec(message)[0]),
        ['AC4'],
      )
      await ok(tests('scaffold'))
      const { text } = await tests('run')
      assert.match(
        text,
        /AC3 recorded as passed[^]*AC1: .*was skipped[^]*AC2: .*asserts nothing[^]*AC4: .*is a stub/,
      )
      assert.deepEqual(onDisk(agent, PLAN).match(/AC\d(?=.*recorded)/g), ['AC3'])
      assert.equal((await tests('run', { tags: '.test_ac3_sound' })).value.tests.length, 1)
    })

    test('a failure in a subtest or in the set-up of a class is a failure', async () => {
      const broken =
        '\n\nclass TestShelf(TransactionCase):\n    @classmethod\n    def setUpClass(cls):\n        raise KeyError("shelf")\n\n    def test_ac2_shelf(self):\n        self.assertTrue(self.env)\n'
      const { agent, name, tests } = await project(server)
      const files = suiteOf(name, {
        test_ac1_each:
          'for n in (1, 2):\n            with self.subTest(n=n):\n                self.assertEqual(book.fine(), n)',
      })
      await startWriting(agent, { layers: ['server', 'server'] })
      await writeAll(
        agent,
        inModule(name, { ...files, 'tests/test_books.py': files['tests/test_books.py'] + broken }),
      )
      const { value, text } = await tests('run')
      assert.deepEqual(
        value.tests.map(({ name, outcome }) => `${name} ${outcome}`).toSorted(),
        ['TestBooks.test_ac1_each failed', 'TestShelf.setUpClass failed'],
        text,
      )
      assert.deepEqual(onDisk(agent, PLAN).match(/AC\d(?=.*fail \(recorded)/g), ['AC1', 'AC2'])
    })

    if (version === '19') {
      test("an heir's failure counts, a tour must really run, and a flaky test shows no bug", async () => {
        const flag = join(scratchFolder('flaky'), 'flag')
        const { agent, name, tests } = await project(server)
        const files = suiteOf(name, {
          test_ac1_fine: 'self.assertEqual(book.fine(), getattr(self, "wanted", 1))',
          test_ac2_tour: 'self.assertTrue(book or self.start_tour("/odoo", "books"))',
          test_ac3_flaky: `self.assertTrue(__import__("os").path.exists("${flag}"))`,
        })
        const heir =
          '\n\nclass TestHeir(TestBooks):\n    allow_inherited_tests_method = True\n    wanted = 2\n'
        await startWriting(agent, { layers: ['server', 'ui', 'server'] })
        await writeAll(
          agent,
          inModule(name, { ...files, 'tests/test_books.py': files['tests/test_books.py'] + heir }),
        )
        assert.match(
          (await tests('run')).text,
          /AC1, AC3 recorded as failed[^]*No evidence for AC2/,
        )
        writeFiles(join(flag, '..'), { flag: '' })
        await tests('run')
        assert.match(onDisk(agent, PLAN), /AC3.*pass \(recorded\)/)
      })
    }

    test('a failure has its frames and its output, equal ones are one, and warnings are shown', async () => {
      const failing = 'print("the shelf is", "empty")\n        book.fine()'
      const { tests, agent, name } = await project(server, (name) => ({
        'models.py': withFine(name, '1 / 0', '    pages = fields.Integer(strnig="Pages")\n'),
        ...suiteOf(name, {
          test_one: failing,
          test_two: failing,
          test_good: 'self.assertTrue(book)',
        }),
      }))
      await startWriting(agent, { layers: ['server'] })
      const { text } = await tests('run', { criteria: ['AC1'] })

      const frames = `Through addons/${name}/tests/test_books.py:\\d+ → addons/${name}/models.py:\\d+`
      assert.match(text, new RegExp(`FAILED TestBooks.test_one[^]*${frames}[^]*the shelf is empty`))
      assert.match(text, /The same in TestBooks.test_two/)
      assert.match(text, /Odoo logged \d warnings?:[^]*\n- .*strnig/)
      assert.doesNotMatch(text, new RegExp(`manifest for '(?!${name})`))
      assert.doesNotMatch(text, /test_good/)
      assert.match(onDisk(agent, PLAN), /fail \(recorded\)/)
    })

    test('a hanging test is stopped at its limit, with all that it started', async () => {
      const file = join(scratchFolder('hang'), 'ids')
      const { agent, name, tests } = await project(server, (one) =>
        suiteOf(one, { test_hangs: hanging(file) }),
      )
      await installByHand(server, name)
      await startWriting(agent)
      const { value, text } = await tests('run', { timeout_seconds: 20 })
      assert.deepEqual([value.ok, value.failed], [false, 1], text)
      assert.match(text, /limit of 20 s[^]*test_hangs/)
      assertEnded(file)
      assert.equal(await fineInOdoo(server, name), 1)
    })

    test('a long run is a host job, with progress, that can be killed', async () => {
      const file = join(scratchFolder('hang'), 'ids')
      const { agent, tests } = await project(server, (name) =>
        suiteOf(name, { test_hangs: hanging(file) }),
      )
      await startWriting(agent)
      const { value, text } = await tests('run', { background: true })
      assert.equal(value.running, true, text)
      const job_id = jobIn({ text })
      await awaitOutput(agent, job_id, /Running TestBooks\.test_hangs/)
      while (!existsSync(file)) await sleep(100)
      assert.match((await tests('run')).text, /Another test run/)
      await ok(agent.call('job_kill', { job_id }))
      assert.match((await agent.call('job_output', { job_id, wait: true })).text, /cancelled/)
      assertEnded(file)
    })

    if (version === '19') {
      test('background: true returns at once, and the job gives its progress and its result', async () => {
        const { agent, name } = await project(server)
        await startWriting(agent, { layers: ['server'] })
        await assertTestsRunAsJob(agent, name)
        assert.match(onDisk(agent, PLAN), /AC1.*pass \(recorded\)/)
      })

      test('on a host that starts no job, the run stays in the foreground and says why', async (t) => {
        const jobless = await hostForTest(t, { patch: changedHost('noJobs') })
        const { agent, tests } = await project(
          server,
          (name) => suiteOf(name, { test_fine: 'self.assertEqual(book.fine(), 1)' }),
          jobless,
        )
        await startWriting(agent)
        assert.match(
          (await tests('run', { background: true })).text,
          /^PASSED: 1 passed[^]*ran in the foreground, because no job could be started: this release/,
        )
      })

      test('a tour closes a ui row, which a plain test does not, and a failed one has a picture', async () => {
        const tour = (trigger) => `import { registry } from "@web/core/registry";
registry.category("web_tour.tours").add("books", { url: "/odoo/action-base.action_res_users", steps: () => [{ trigger: "${trigger}" }] });
registry.category("web_tour.tours").add("lost", { url: "/odoo", steps: () => [{ trigger: ".nowhere", timeout: 300 }] });\n`
        const manifestOf = (name) => ({
          name: 'Books',
          license: 'LGPL-3',
          depends: ['web_tour', 'mail'],
          data: ['ir.model.access.csv'],
          assets: { 'web.assets_tests': [`${name}/static/tests/tour.js`] },
        })
        const { agent, name, tests } = await project(server)
        await startWriting(agent, { layers: ['ui', 'ui'] })
        writeFiles(
          agent.project,
          inModule(name, {
            '__manifest__.py': JSON.stringify(manifestOf(name)),
            'static/tests/tour.js': tour('.o_data_row:contains(Administrator)'),
            ...suiteOf(
              name,
              {
                test_ac1_tour: 'self.start_tour("/odoo", "books", login="admin")',
                test_lost: 'self.start_tour("/odoo", "lost", login="admin")',
                test_ac2_plain: 'self.assertEqual(book.fine(), 1)',
              },
              'HttpCase',
            ),
          }),
        )
        const run = await tests('run')
        const job_id = /Read job (\S+) /.exec(run.text)?.[1]
        const { text } = job_id
          ? await agent.call('job_output', { job_id, wait: true, timeout_ms: 170_000 })
          : run
        assert.match(text, /2 passed, 1 failed, 0 skipped[^]*No evidence for AC2/)
        const [, picture] = /FAILED TestBooks.test_lost[^]*Screenshot: (\S+)/.exec(text)
        assert.match(onDisk(agent, picture), /^.PNG/)
        assert.deepEqual(onDisk(agent, PLAN).match(/AC\d(?=.*pass \(recorded)/g), ['AC1'])
      })
    }

    if (!USES_LAB) return

    test("check gives no ERROR for a base class or a helper file of Odoo's own addons", async () => {
      const addons = join(await odooSource(version), 'addons')
      const chat = directChat({ addon: await addonOf(), project: scratchFolder('project') })
      const errors = []
      for (const name of readdirSync(addons).filter((one) =>
        existsSync(join(addons, one, 'tests')),
      )) {
        const { findings } = (
          await chat.call('odoo_tests', { operation: 'check', module_dir: join(addons, name) })
        ).value
        errors.push(
          ...findings
            .filter(({ severity }) => severity === 'ERROR')
            .map((finding) => ({ ...finding, dir: join(addons, name) })),
        )
      }
      const read = (dir, file) => readFileSync(join(dir, file), 'utf8')
      const isTrue = ({ rule, dir, file, line }) => {
        if (rule === 'test-no-assertion') {
          return /def test/.test(read(dir, file).split('\n')[line - 1])
        }
        if (rule === 'test-commit') return /commit\(/.test(read(dir, file).split('\n')[line - 1])
        const isImported = new RegExp(`^[^#\\n]*\\b${basename(file, '.py')}\\b`, 'm').test(
          read(dir, 'tests/__init__.py'),
        )
        return rule === 'test-not-run' && /def test/.test(read(dir, file)) && !isImported
      }
      assert.deepEqual(
        errors.filter((error) => !isTrue(error)),
        [],
      )
    })
  })
}
