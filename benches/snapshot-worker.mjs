import { directChat } from '../tests/support/direct.mjs'

const agent = directChat(JSON.parse(process.argv[2]))
const start = performance.now()
const { value } = await agent.call('sdd_checkpoint', { operation: 'create' })
const ms = performance.now() - start
if (!value.ok) throw new Error(value.detail)
console.log(
  JSON.stringify({
    ms,
    megabytes: process.resourceUsage().maxRSS / 1024,
    size: /\d+ files, \d+ bytes/.exec(value.detail)[0],
  }),
)
