// The harness for the end-to-end tests, the demo and the benchmarks: the packed plugin in the real
// DSH, against a real Odoo. Only the model and the person are scripted.
export { addonOf, directChat, seeded } from './direct.mjs'
export { makeProject, scratchFolder, writeFiles } from './folders.mjs'
export { createHome } from './host/home.mjs'
export { changedHost, startHost, testPlugin } from './host/host.mjs'
export { DSH_0_1 } from './host/releases.mjs'
export { callOf, faults, startFaultProxy } from './odoo/fault-proxy.mjs'
export { odooSource, stopLab } from './odoo/lab.mjs'
export { NEWEST, USES_LAB, VERSIONS, odoo, skipWithoutOdoo, sourceOf } from './odoo/odoo.mjs'
export { verdicts } from './odoo/verdicts.mjs'
export {
  addonWithFaults,
  packedPlugin,
  pluginWithAddon,
  pluginWithFaults,
  pluginWithoutAddon,
} from './tarball.mjs'
