import type { Block } from '../content';

export interface ClaudeRecord {
  type?: string;
  uuid?: string;
  sessionId?: string;
  agentId?: string;
  timestamp?: string;
  cwd?: string;
  isSidechain?: boolean;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  planContent?: string;
  promptSource?: string;
  origin?: { kind?: string };
  requestSessionId?: string;
  forkedFrom?: { sessionId?: string };
  toolDenialKind?: string;
  totalCostUSD?: number;
  message?: {
    id?: string;
    model?: string;
    content?: string | Block[];
    usage?: {
      input_tokens?: number;
      output_tokens?: number;
      cache_creation_input_tokens?: number;
      cache_read_input_tokens?: number;
    };
  };
  attachment?: { type?: string; commandMode?: string; prompt?: string | Block[]; path?: string; files?: { path: string }[] };
  data?: { type?: string; agentId?: string; message?: ClaudeRecord };
}

/** Record types that hold nothing of the conversation. */
export const BOOKKEEPING = new Set(
  `system file-history-snapshot file-history-delta queue-operation summary ai-title custom-title last-prompt permission-mode mode pr-link
   agent-name agent-color agent-setting bridge-session worktree-state tag api-request api-request-shape api-request-blob api-request-route
   call-started tools-used atis-latch`.split(/\s+/),
);
