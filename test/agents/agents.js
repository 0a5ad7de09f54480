const key = 'made-up-key';

/**
 * The real agents. `setUp` gives the variables, files (relative to the home) and arguments that point one at
 * the mock model, skip its first-run questions and make it ask before it runs a command.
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
    setUp: ({ url }) => ({
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        // Without a network, npm's retries delay each start by over a minute.
        npm_config_fetch_retries: '0',
      },
      files: {
        '.config/opencode/opencode.json': {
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
    }),
  },
};
