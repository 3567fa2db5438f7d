import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { openProject } from '../engine/project';
import { createServer } from './server';

// The server ends with the agent that started it.
process.stdin.on('end', () => setTimeout(() => process.exit(0), 5000).unref());
process.stdout.on('error', () => process.exit(0));
void createServer(openProject(process.cwd())).connect(new StdioServerTransport());
