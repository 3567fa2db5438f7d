export interface ChatState {
  sessionId?: string;
  requests?: ChatRequest[];
}

export interface ChatRequest {
  requestId?: string;
  timestamp?: number;
  message?: { text?: string };
  confirmation?: string;
  isSystemInitiated?: boolean;
  isCanceled?: boolean;
  modelId?: string;
  modelState?: { value?: number; completedAt?: number };
  promptTokens?: number;
  completionTokens?: number;
  editedFileEvents?: { eventKind?: number }[];
  variableData?: { variables?: { kind?: string; id?: string; name?: string }[] };
  response?: ShownCall[];
  result?: {
    usage?: { promptTokens?: number; completionTokens?: number };
    metadata?: {
      resolvedModel?: string;
      promptTokens?: number;
      outputTokens?: number;
      toolCallRounds?: { toolCalls?: ModelCall[] }[];
      toolCallResults?: Record<string, { content?: { value?: unknown }[] }>;
    };
  };
}

/** A call as the model made it. */
export interface ModelCall {
  id: string;
  name: string;
  arguments?: string;
}

/** A call as the chat view shows it. */
export interface ShownCall {
  kind?: string;
  toolId?: string;
  toolCallId?: string;
  subAgentInvocationId?: string;
  isComplete?: boolean;
  isConfirmed?: boolean | { type?: number };
  invocationMessage?: string | { value?: string; uris?: Record<string, { path?: string }> };
  resultDetails?: { isError?: boolean };
  toolSpecificData?: {
    kind?: string;
    command?: string;
    commandLine?: { original?: string };
    terminalCommandState?: { exitCode?: number };
    terminalCommandOutput?: { text?: string };
  };
}
