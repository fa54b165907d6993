import { directChat } from '../tests/support/direct.mjs'

const start = performance.now()
const { value } = await directChat(JSON.parse(process.argv[2])).call('odoo_validate', {
  module_dir: process.argv[3],
})
const ms = performance.now() - start
if (!/Odoo's source/.test(value.detail)) throw new Error(value.detail)
console.log(JSON.stringify({ ms, megabytes: process.resourceUsage().maxRSS / 1024 }))
