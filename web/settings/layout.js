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
      'maxDatabaseCopyMb',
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
  {
    title: GROUP_TITLES.finalChecks,
    names: ['finalChecksOff', 'finalChecksMustRun', 'browserPath'],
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
  const grouped = new Set(GROUPS.flatMap(({ names }) => names))
  const others = Object.keys(keys).filter((name) => !grouped.has(name))

  const groups = []
  for (const { title, names } of [...GROUPS, { title: GROUP_TITLES.other, names: others }]) {
    const known = names.filter((name) => name in keys)
    if (known.length > 0) groups.push({ title, names: known })
  }
  return groups
}

/**
 * Where each preset differs from the defaults.
 * @type {{ texts: typeof PRESET_TEXTS.standard, values: Values }[]}
 */
const PRESETS = [
  { texts: PRESET_TEXTS.standard, values: {} },
  {
    texts: PRESET_TEXTS.strict,
    values: {
      specPolicyScope: 'everywhere',
      adoptProjectPointerHint: false,
      finalChecksMustRun: true,
    },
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

/**
 * Each preset with its value for every policy, so that choosing one undoes the one before.
 * @param {Record<string, Key>} keys
 */
export function presetsOf(keys) {
  const policies = Object.entries(keys).filter(([name]) => POLICIES.has(name))
  return PRESETS.map(({ texts, values: differences }) => {
    /** @type {Values} */
    const values = {}
    for (const [name, key] of policies) values[name] = differences[name] ?? key.default
    return { ...texts, values }
  })
}
