// Which keys go together, and what the presets set.
import { GROUP_TITLES, PRESET_TEXTS } from '../texts/settings.js'

/** @import { Key, Values } from '../types.js' */

const GROUPS = [
  {
    title: GROUP_TITLES.safeguards,
    names: [
      'requireSpecForChanges',
      'specPolicyScope',
      'requireCheckpointBeforeMutation',
      'maxCheckpoints',
      'auditAllTools',
    ],
  },
  {
    title: GROUP_TITLES.odoo,
    names: ['executeAllowlist', 'methodAllowlist', 'requireInstanceChoice', 'odooApi'],
  },
  {
    title: GROUP_TITLES.closing,
    names: [
      'evidencePolicy',
      'securityInterviewRequired',
      'securityReviewRequired',
      'maxReviewRounds',
      'documentationPolicy',
      'documentationLanguage',
    ],
  },
  { title: GROUP_TITLES.delegation, names: ['autonomy', 'promptTimeoutSeconds', 'roleModels'] },
  {
    title: GROUP_TITLES.folders,
    names: ['specsMode', 'specsDir', 'specsRoot', 'projectRoot', 'adoptProjectPointerHint'],
  },
  {
    title: GROUP_TITLES.sources,
    names: ['communityRepoPath', 'enterpriseRepoPath', 'communityRepoUrl', 'enterpriseRepoUrl'],
  },
]

/**
 * The core's keys in their groups. A key that no group names comes last.
 * @param {Record<string, Key>} keys
 */
export function groupsOf(keys) {
  const others = Object.keys(keys).filter(
    (name) => !GROUPS.some(({ names }) => names.includes(name)),
  )
  return [...GROUPS, { title: GROUP_TITLES.other, names: others }]
    .map(({ title, names }) => ({ title, names: names.filter((name) => name in keys) }))
    .filter(({ names }) => names.length > 0)
}

/** Each preset's departures from the defaults. @type {{ texts: typeof PRESET_TEXTS.standard, values: Values }[]} */
const PRESETS = [
  { texts: PRESET_TEXTS.standard, values: {} },
  {
    texts: PRESET_TEXTS.strict,
    values: { specPolicyScope: 'everywhere', adoptProjectPointerHint: false },
  },
  { texts: PRESET_TEXTS.autonomous, values: { autonomy: 'autonomous' } },
  {
    texts: PRESET_TEXTS.prototype,
    values: {
      requireSpecForChanges: false,
      securityInterviewRequired: false,
      securityReviewRequired: false,
      documentationPolicy: 'optional',
    },
  },
]

/** A preset decides the policies, and leaves folders, lists and numbers alone. */
const POLICIES = new Set([
  ...PRESETS.flatMap(({ values }) => Object.keys(values)),
  'requireCheckpointBeforeMutation',
  'requireInstanceChoice',
  'auditAllTools',
  'evidencePolicy',
])

/** @param {Record<string, Key>} keys */
export function presetsOf(keys) {
  const policies = Object.entries(keys).filter(([name]) => POLICIES.has(name))
  return PRESETS.map(({ texts, values }) => ({
    ...texts,
    values: Object.fromEntries(policies.map(([name, key]) => [name, values[name] ?? key.default])),
  }))
}
