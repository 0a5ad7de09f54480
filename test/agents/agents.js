const key = 'made-up-key';

const likeOpencode =
  (name) =>
  ({ url }) => ({
    env: {
      [`${name.toUpperCase()}_DISABLE_AUTOUPDATE`]: '1',
      [`${name.toUpperCase()}_DISABLE_MODELS_FETCH`]: '1',
      // Without a network, npm's retries delay each start by over a minute.
      npm_config_fetch_retries: '0',
    },
    files: {
      [`.config/${name}/${name}.json`]: {
        model: 'mock/mock',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: key },
            models: { mock: {} },
          },
        },
        permission: { bash: 'ask' },
      },
    },
    args: [],
  });

/**
 * The real agents. `setUp` gives the variables, files (relative to the home) and arguments that point one at
 * the mock model, skip its first-run questions and make it ask before it runs a command. `login` is a command
 * of the agent's to run first. `lacks` lists what leasemux cannot do with that agent.
 */
export const agents = {
  claude: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    setUp: ({ url, project }) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_AUTH_TOKEN: key,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
      },
      files: {
        '.claude.json': {
          hasCompletedOnboarding: true,
          projects: { [project]: { hasTrustDialogAccepted: true } },
        },
      },
      args: ['--permission-mode', 'default'],
    }),
  },

  codex: {
    package: '@openai/codex',
    version: '0.177.3',
    // Codex drops the running answer and starts on the new prompt.
    lacks: ['queued'],
    setUp: ({ url, project }) => ({
      env: { MOCK_KEY: key },
      files: {
        '.codex/config.toml': [
          'model = "mock"',
          'model_provider = "mock"',
          'check_for_update_on_startup = false',
          '[model_providers.mock]',
          'name = "mock"',
          `base_url = "${url}/v1"`,
          'env_key = "MOCK_KEY"',
          'wire_api = "responses"',
          `[projects.${JSON.stringify(project)}]`,
          'trust_level = "trusted"',
        ].join('\n'),
      },
      args: [],
    }),
  },

  gemini: {
    package: '@google/gemini-cli',
    version: '0.72.0',
    setUp: ({ url, project, mcpServer }) => ({
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key },
      files: {
        '.gemini/settings.json': {
          security: { auth: { selectedType: 'gemini-api-key' } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
          // With a named model it asks no other model which one to use.
          model: { name: 'gemini-2.5-flash' },
        },
        '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
        // Gemini cannot be given an MCP server for one launch.
        [`${project}/.gemini/settings.json`]: { mcpServers: { leasemux: mcpServer } },
      },
      args: [],
    }),
  },

  opencode: {
    package: 'opencode-ai',
    version: '1.19.5',
    setUp: likeOpencode('opencode'),
  },

  copilot: {
    package: '@github/copilot',
    version: '1.0.102',
    setUp: ({ url, project }) => ({
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: key,
        COPILOT_MODEL: 'mock',
        COPILOT_OFFLINE: 'true',
      },
      files: { '.copilot/config.json': { trustedFolders: [project] } },
      args: [],
    }),
  },

  qwen: {
    package: '@qwen-code/qwen-code',
    version: '0.24.4',
    setUp: ({ url }) => ({
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key, OPENAI_MODEL: 'mock' },
      files: {
        '.qwen/settings.json': {
          general: { enableAutoUpdate: false },
          privacy: { usageStatisticsEnabled: false },
          // These make requests of their own, which look like turns.
          ui: { enableFollowupSuggestions: false },
          memory: { enableManagedAutoMemory: false },
        },
      },
      args: ['--auth-type', 'openai', '--approval-mode', 'default'],
    }),
  },

  pi: {
    package: '@earendil-works/pi-coding-agent',
    version: '1.10.0',
    lacks: ['dialog'],
    setUp: ({ url }) => ({
      env: { PI_OFFLINE: '1' },
      files: {
        '.pi/agent/models.json': {
          providers: {
            mock: { api: 'openai-completions', baseUrl: `${url}/v1`, apiKey: key, models: [{ id: 'mock' }] },
          },
        },
      },
      args: ['--model', 'mock/mock'],
    }),
  },

  cline: {
    package: 'cline',
    version: '3.0.76',
    // npm leaves no link to it in .bin.
    programs: 'node_modules/cline/bin',
    approveKey: 'y',
    lacks: ['resume', 'transcript'],
    setUp: ({ url, mcpServer }) => ({
      env: { CLINE_DISABLE_CLINE_PASS_NOTICE: '1' },
      files: { '.cline/data/settings/cline_mcp_settings.json': { mcpServers: { leasemux: mcpServer } } },
      login: ['auth', '-p', 'openai-compatible', '-k', key, '-m', 'mock', '-b', `${url}/v1`],
      args: ['--auto-approve', 'false'],
    }),
  },

  continue: {
    package: '@continuedev/cli',
    version: '1.5.47',
    program: 'cn',
    // A queued prompt has no mark on the screen.
    lacks: ['queued', 'resume', 'transcript'],
    setUp: ({ url, project, mcpServer }) => ({
      files: {
        [`${project}/config.yaml`]: {
          name: 'shop',
          version: '1.0.0',
          models: [{ name: 'mock', model: 'mock', provider: 'openai', apiBase: `${url}/v1`, apiKey: key }],
          mcpServers: [{ name: 'leasemux', ...mcpServer }],
        },
      },
      args: ['--config', `${project}/config.yaml`],
    }),
  },

  kilo: {
    package: '@kilocode/cli',
    version: '7.7.7',
    setUp: likeOpencode('kilo'),
  },

  crush: {
    package: 'crush',
    version: '0.46.1',
    // The npm package holds no program.
    from: 'conda-forge',
    programs: 'bin',
    lacks: ['first prompt', 'queued', 'resume', 'transcript'],
    setUp: ({ url, project, mcpServer }) => ({
      env: { CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: '1', CRUSH_DISABLE_METRICS: '1' },
      files: {
        '.config/crush/crush.json': {
          providers: {
            mock: {
              type: 'openai-compat',
              base_url: `${url}/v1`,
              api_key: key,
              models: [{ id: 'mock', name: 'mock', context_window: 128_000, default_max_tokens: 4000 }],
            },
          },
          models: { large: { provider: 'mock', model: 'mock' }, small: { provider: 'mock', model: 'mock' } },
          mcp: { leasemux: { type: 'stdio', ...mcpServer } },
        },
        [`${project}/.crush/init`]: '',
      },
      args: [],
    }),
  },
};
