/** @import { Text } from '../types.js' */

/** Each config key of src/project/config.rs. @type {Record<string, { label: Text, help: Text }>} */
export const KEYS = {
  requireSpecForChanges: {
    label: ['Require a spec for changes', '更改须有规格', 'Exigir una especificación'],
    help: [
      'The agent changes source or data only under an approved spec, or a waiver from you.',
      '只有规格获批或你给予豁免后，代理才能更改源码或数据。',
      'El agente solo cambia código o datos con una especificación aprobada o una dispensa tuya.',
    ],
  },
  specPolicyScope: {
    label: ['Where source edits are guarded', '源码修改的保护范围', 'Dónde se protege el código'],
    help: [
      'In Odoo projects only, or in every folder that a conversation works in.',
      '仅限 Odoo 项目，或对话所在的任何目录。',
      'Solo en proyectos de Odoo, o en cualquier carpeta en la que trabaje una conversación.',
    ],
  },
  requireCheckpointBeforeMutation: {
    label: ['Require a checkpoint', '更改前须有检查点', 'Exigir un punto de control'],
    help: [
      'Changes to Odoo need a checkpoint, whose journal lets you undo them.',
      '更改 Odoo 前必须有检查点，其变更记录可用于撤销。',
      'Los cambios en Odoo necesitan un punto de control, cuyo diario permite deshacerlos.',
    ],
  },
  maxDatabaseCopyMb: {
    label: [
      'Largest database to copy, in MB',
      '可复制的最大数据库（MB）',
      'Mayor base de datos que se copia, en MB',
    ],
    help: [
      'With its filestore. A larger one gets no checkpoint and no rehearsal.',
      '包含文件存储。超过此大小的数据库不会创建检查点，也不能演练。',
      'Con su almacén de archivos. Una mayor no tiene punto de control ni ensayo.',
    ],
  },
  maxCheckpoints: {
    label: ['Checkpoints to keep', '保留的检查点数量', 'Puntos de control que se conservan'],
    help: [
      'Older ones are dropped, except those in use.',
      '更早的检查点会被删除，正在使用的除外。',
      'Los más antiguos se eliminan, salvo los que están en uso.',
    ],
  },
  auditAllTools: {
    label: ['Audit every tool call', '审计所有工具调用', 'Auditar todas las llamadas'],
    help: [
      "When off, only the plugin's own calls and denials are logged.",
      '关闭后，只记录插件自身的调用和被拒绝的调用。',
      'Si se desactiva, solo se registran las llamadas del complemento y las denegaciones.',
    ],
  },
  executeAllowlist: {
    label: ['Models that may be changed', '允许更改的模型', 'Modelos que se pueden cambiar'],
    help: [
      'odoo_execute creates, writes and deletes only in these models, such as res.partner.',
      'odoo_execute 只能在这些模型中创建、修改和删除记录，例如 res.partner。',
      'odoo_execute solo crea, modifica y elimina en estos modelos, como res.partner.',
    ],
  },
  methodAllowlist: {
    label: ['Business methods', '业务方法', 'Métodos de negocio'],
    help: [
      'Each as model.method. If any are listed, the others need your approval. A batch runs only these.',
      '格式为“模型.方法”。列出任意一项后，其他方法须经你批准。批次只能运行这些方法。',
      'Cada uno como modelo.método. Si hay alguno, los demás necesitan tu aprobación. Un lote solo ejecuta estos.',
    ],
  },
  requireInstanceChoice: {
    label: [
      'Choose an instance in each conversation',
      '每个对话都须选择实例',
      'Elegir instancia en cada conversación',
    ],
    help: [
      'Where a project has named instances, each conversation chooses among them.',
      '项目有多个命名实例时，每个对话都要从中选择。',
      'Si un proyecto tiene instancias con nombre, cada conversación elige una.',
    ],
  },
  odooApi: {
    label: ['Transport', '传输协议', 'Transporte'],
    help: [
      'How the plugin talks to Odoo. JSON-2 needs Odoo 19 and an API key.',
      '插件与 Odoo 的通信方式。JSON-2 需要 Odoo 19 和 API 密钥。',
      'Cómo se comunica el complemento con Odoo. JSON-2 necesita Odoo 19 y una clave de API.',
    ],
  },
  evidencePolicy: {
    label: ['What closes a criterion', '验收标准的完成依据', 'Qué cierra un criterio'],
    help: [
      'A check that the plugin saw pass, or a status that the agent types.',
      '插件确认通过的检查，或代理自行填写的状态。',
      'Una comprobación que el complemento vio pasar, o un estado que escribe el agente.',
    ],
  },
  securityInterviewRequired: {
    label: ['Require a security design', '须有安全设计', 'Exigir un diseño de seguridad'],
    help: [
      'The design must cover groups, access rights and record rules.',
      '设计必须涵盖用户组、访问权限和记录规则。',
      'El diseño debe cubrir grupos, permisos de acceso y reglas de registro.',
    ],
  },
  securityReviewRequired: {
    label: ['Require a security review', '须有安全审查', 'Exigir una revisión de seguridad'],
    help: [
      'A spec is done only after an approved review and a scan of the change.',
      '审查通过并扫描更改后，规格才算完成。',
      'Una especificación solo termina tras una revisión aprobada y un análisis del cambio.',
    ],
  },
  maxReviewRounds: {
    label: ['Review rounds', '审查轮数上限', 'Rondas de revisión'],
    help: [
      'After this many rounds without acceptance, you decide.',
      '达到此轮数仍未通过时，由你决定。',
      'Tras estas rondas sin aceptación, decides tú.',
    ],
  },
  documentationPolicy: {
    label: ['Documentation check', '文档检查', 'Comprobación de la documentación'],
    help: [
      'Whether missing module documentation blocks the end of a run, is only reported, or is not checked.',
      '模块文档缺失时：阻止完成、仅报告，或不检查。',
      'Si la falta de documentación impide terminar, solo se notifica o no se comprueba.',
    ],
  },
  documentationLanguage: {
    label: ['Documentation language', '文档语言', 'Idioma de la documentación'],
    help: [
      "The language of a module's documentation, such as en or es.",
      '模块文档使用的语言，例如 en 或 es。',
      'El idioma de la documentación de un módulo, como en o es.',
    ],
  },
  finalChecksOff: {
    label: [
      'Final checks to leave out',
      '不运行的最终检查',
      'Comprobaciones finales que se omiten',
    ],
    help: [
      'Before a spec is done, the plugin checks each changed module. It does not run the checks that you tick here.',
      '规格完成前，插件会检查每个已更改的模块。在此勾选的检查不会运行。',
      'Antes de terminar una especificación, el complemento comprueba cada módulo cambiado. No ejecuta las comprobaciones que marques aquí.',
    ],
  },
  finalChecksMustRun: {
    label: [
      'Ask if a final check could not run',
      '最终检查未能运行时询问',
      'Preguntar si una comprobación final no pudo ejecutarse',
    ],
    help: [
      'An autonomous run always asks you about a check that failed. With this, it also asks about one that could not run in full.',
      '检查失败时，自主运行总会询问你。开启后，检查未能完整运行时也会询问。',
      'Una ejecución autónoma siempre te pregunta si falla una comprobación. Con esto, también pregunta si alguna no pudo ejecutarse por completo.',
    ],
  },
  browserPath: {
    label: ['Path of Chromium', 'Chromium 路径', 'Ruta de Chromium'],
    help: [
      "The browser in which the plugin opens Odoo's screens. Empty means the one on PATH.",
      '插件用来打开 Odoo 界面的浏览器。留空表示使用 PATH 中的浏览器。',
      'El navegador en el que el complemento abre las pantallas de Odoo. Si está vacía, se usa el de PATH.',
    ],
  },
  autonomy: {
    label: ['Who answers the phase gates', '阶段关卡由谁答复', 'Quién aprueba las fases'],
    help: [
      'You, or the human-proxy subagent. Grants, waivers, production and batches always need you.',
      '由你或代审代理（human-proxy）答复。授权、豁免、生产环境和批次始终需要你批准。',
      'Tú o el subagente delegado (human-proxy). Las autorizaciones, las dispensas, la producción y los lotes siempre te necesitan.',
    ],
  },
  promptTimeoutSeconds: {
    label: ['Seconds to wait for you', '等待答复的秒数', 'Segundos de espera'],
    help: [
      'How long an autonomous run waits at a prompt before it parks as blocked.',
      '自主运行在提示处等待多久后转为阻塞。',
      'Cuánto espera una ejecución autónoma ante una pregunta antes de quedar bloqueada.',
    ],
  },
  roleModels: {
    label: ['A model for each role', '各角色使用的模型', 'Un modelo para cada rol'],
    help: [
      'Each as role=model or role=provider/model. The roles are security-reviewer and human-proxy.',
      '格式为“角色=模型”或“角色=提供方/模型”。角色为 security-reviewer 和 human-proxy。',
      'Cada uno como rol=modelo o rol=proveedor/modelo. Los roles son security-reviewer y human-proxy.',
    ],
  },
  specsMode: {
    label: ['Where specs are kept', '规格的存放位置', 'Dónde se guardan las especificaciones'],
    help: [
      'In each project, or in one central folder.',
      '存放在各项目中，或统一存放在一个目录。',
      'En cada proyecto o en una carpeta central.',
    ],
  },
  specsDir: {
    label: ['Specs folder in a project', '项目内的规格目录', 'Carpeta dentro del proyecto'],
    help: [
      "From the project's root. Used when specs are kept in the project.",
      '相对于项目根目录。规格存放在项目中时使用。',
      'Desde la raíz del proyecto. Se usa si las especificaciones se guardan en él.',
    ],
  },
  specsRoot: {
    label: ['Central specs folder', '集中存放的规格目录', 'Carpeta central'],
    help: [
      'Empty means ~/.dsh-odoo-sdd/specs.',
      '留空表示 ~/.dsh-odoo-sdd/specs。',
      'Si está vacía, se usa ~/.dsh-odoo-sdd/specs.',
    ],
  },
  projectRoot: {
    label: ['Fallback project folder', '备用项目目录', 'Carpeta de proyecto de reserva'],
    help: [
      'Used only when a conversation has no folder of its own.',
      '仅在对话没有自己的目录时使用。',
      'Solo se usa si una conversación no tiene carpeta propia.',
    ],
  },
  adoptProjectPointerHint: {
    label: [
      'Carry on in new conversations',
      '新对话沿用进度',
      'Continuar en conversaciones nuevas',
    ],
    help: [
      "A new conversation takes over the project's latest spec and instance.",
      '新对话沿用项目最近的规格和实例。',
      'Una conversación nueva retoma la última especificación e instancia del proyecto.',
    ],
  },
  communityRepoPath: {
    label: ['Community source folder', '社区版源码目录', 'Carpeta del código Community'],
    help: [
      'A local copy, against which odoo_validate checks a module.',
      '本地副本，odoo_validate 据此校验模块。',
      'Una copia local con la que odoo_validate comprueba un módulo.',
    ],
  },
  enterpriseRepoPath: {
    label: ['Enterprise source folder', '企业版源码目录', 'Carpeta del código Enterprise'],
    help: [
      'A local copy, for modules that depend on Enterprise.',
      '本地副本，用于依赖企业版的模块。',
      'Una copia local, para módulos que dependen de Enterprise.',
    ],
  },
  communityRepoUrl: {
    label: ['Community repository', '社区版仓库', 'Repositorio Community'],
    help: [
      'Shown to the agent as the place to read Community code.',
      '告知代理在何处阅读社区版代码。',
      'Se indica al agente como lugar donde leer el código Community.',
    ],
  },
  enterpriseRepoUrl: {
    label: ['Enterprise repository', '企业版仓库', 'Repositorio Enterprise'],
    help: [
      'Shown to the agent as the place to read Enterprise code.',
      '告知代理在何处阅读企业版代码。',
      'Se indica al agente como lugar donde leer el código Enterprise.',
    ],
  },
}

/** The choices of the keys that have some. @type {Record<string, Text>} */
export const CHOICES = {
  project: ['In the project', '项目内', 'En el proyecto'],
  central: ['Central folder', '集中目录', 'Carpeta central'],
  auto: ['Automatic', '自动', 'Automático'],
  json2: ['JSON-2', 'JSON-2', 'JSON-2'],
  jsonrpc: ['JSON-RPC', 'JSON-RPC', 'JSON-RPC'],
  supervised: ['Supervised', '人工监督', 'Supervisado'],
  autonomous: ['Autonomous', '自主运行', 'Autónomo'],
  everywhere: ['Every folder', '所有目录', 'Todas las carpetas'],
  odoo: ['Odoo projects', 'Odoo 项目', 'Proyectos de Odoo'],
  required: ['Required', '必需', 'Obligatoria'],
  optional: ['Report only', '仅报告', 'Solo informar'],
  off: ['Off', '关闭', 'Desactivada'],
  recorded: ['Recorded check', '已记录的检查', 'Comprobación registrada'],
  declared: ['Typed status', '填写的状态', 'Estado declarado'],
  code: ['Whether Odoo runs this code', 'Odoo 是否运行此代码', 'Si Odoo ejecuta este código'],
  tests: ['All tests', '全部测试', 'Todas las pruebas'],
  smoke: ['Smoke test', '冒烟测试', 'Prueba de humo'],
  source: ['Checks of the source', '源码检查', 'Comprobaciones del código fuente'],
  lines: [
    'Which changed lines the tests run',
    '测试执行了哪些已更改的行',
    'Qué líneas cambiadas ejecutan las pruebas',
  ],
}
