import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI } from './scratch';

/** The official client, talking to the real server in a scratch project. */
export async function connectMcp({ project, env }) {
  const client = new Client({ name: 'test', version: '1' });
  const own = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project, env: own }));
  return {
    client,
    call: async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text,
    close: () => client.close(),
  };
}
