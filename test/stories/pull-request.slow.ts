import { createServer } from 'node:http';
import { expect } from 'vitest';
import { repository } from '../support/landing.js';
import { codeOf, testWith } from '../support/world.js';

const URL = 'http://github.localhost/acme/api/pull/7';

/** Answers the GraphQL calls of the real gh, which reaches it as the proxy for github.localhost. */
async function standInForGitHub(world) {
  const github = { created: [], state: 'OPEN', conclusion: '', isDown: false };
  const pullRequest = () => ({
    ...{
      id: 'PR',
      number: 7,
      url: URL,
      state: github.state,
      isDraft: false,
      baseRefName: 'main',
      headRefName: 'fix',
    },
    statusCheckRollup: {
      nodes: [
        {
          commit: {
            statusCheckRollup: {
              contexts: { nodes: [{ __typename: 'CheckRun', conclusion: github.conclusion }] },
            },
          },
        },
      ],
    },
  });
  const answer = ({ query, variables }) => {
    if (query.includes('createPullRequest')) {
      github.created.push(variables.input);
      return { createPullRequest: { pullRequest: { id: 'PR', url: URL } } };
    }
    if (query.includes('pullRequests('))
      return { repository: { pullRequests: { nodes: github.created.map(pullRequest) } } };
    if (query.includes('pullRequest(')) return { repository: { pullRequest: pullRequest() } };
    if (query.includes('__type')) return {};
    const repository = {
      id: 'R',
      name: 'api',
      owner: { login: 'acme' },
      viewerPermission: 'WRITE',
      defaultBranchRef: { name: 'main' },
    };
    return query.includes('repo_000') ? { viewer: { login: 'acme' }, repo_000: repository } : { repository };
  };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    response.writeHead(github.isDown ? 503 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ data: body && answer(JSON.parse(body)) }));
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  world.cleanups.push(() => server.close().closeAllConnections());
  const proxy = `http://127.0.0.1:${server.address().port}`;
  Object.assign(world.env, {
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'made-up',
    GH_NO_UPDATE_NOTIFIER: '1',
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
  });
  return github;
}

testWith('gh')(
  'land --pr pushes the checked commit, opens a pull request, and caches its state',
  async ({ world }) => {
    const github = await standInForGitHub(world);
    const api = await repository(world);
    const request = { workspace: 'fix', pr: true, message: '--Fix it\n\nThe details.' };
    await api.add('fix', { bad: '' });
    expect(await codeOf(api.call('land', request))).toBe('workspace_unavailable');
    await world.git('remote.git', 'init', '--bare');
    await api.git('remote', 'add', 'origin', 'http://github.localhost/acme/api.git');
    await api.git('remote', 'set-url', '--push', 'origin', world.path('remote.git'));
    const pushed = () => world.git('remote.git', 'for-each-ref', '--format=%(refname) %(objectname)');

    expect(await codeOf(api.call('land', request))).toBe('check_failed');
    await world.git('api-fix', 'mv', 'bad', 'good');
    api.hook('pre-push', 'test -e ~/may-push');
    expect(await codeOf(api.call('land', request))).toBe('hook_refused');
    expect(await pushed()).toBe('');
    world.write('may-push');
    github.isDown = true;
    await expect(api.call('land', request)).rejects.toThrow('was pushed to origin, but gh did not');
    github.isDown = false;
    github.created.length = 0;

    const opened = await api.call('land', request);
    expect(opened).toMatchObject({ outcome: 'pr_opened', url: URL, checked: true, removed: false });
    expect(await pushed()).toBe(`refs/heads/fix ${opened.commit}`);
    expect(github.created).toMatchObject([
      { title: '--Fix it', body: 'The details.', baseRefName: 'main', headRefName: 'fix' },
    ]);
    expect(await api.main()).toBe(api.first);
    const listed = async () =>
      (await api.call('worktree.ls', {})).worktrees.find(({ branch }) => branch === 'fix').pr;
    expect(await listed()).toEqual({ number: 7, url: URL, state: 'open', ci: 'none' });
    await expect.poll(listed).toMatchObject({ ci: 'pending' });

    github.conclusion = 'FAILURE';
    const commit = await api.commit('api-fix', { a: 'more\n' });
    expect(await api.call('land', request)).toMatchObject({ url: URL, commit });
    expect([await pushed(), github.created.length]).toEqual([`refs/heads/fix ${commit}`, 1]);
    await expect.poll(listed).toMatchObject({ ci: 'failed' });
  },
);
