import type { Tool } from './types';

const NAMES: Record<Exclude<Tool, 'Other'>, string> = {
  Read: 'read read_file read_files read_many_files read_file_v2 view view_image notebookread copilot_readfile',
  Edit: `edit multiedit notebookedit replace strreplace str_replace apply_patch applypatch apply_diff editor edit_file edit_file_v2
    replace_string_in_file multi_replace_string_in_file insert_edit_into_file replace_in_file search_replace search_and_replace
    insert_content patch copilot_replacestring copilot_multireplacestring copilot_applypatch copilot_insertedit`,
  Write: 'write write_file write_to_file create create_file copilot_createfile',
  Bash: `bash powershell shell shell_command local_shell exec exec_command write_stdin run_shell_command run_in_terminal run_task runtests
    run_terminal_cmd run_terminal_command_v2 execute_command run_commands read_bash stop_bash`,
  Grep: `grep rg grep_search semantic_search search_file_content codebase_search ripgrep_raw_search search_files search_codebase
    semanticsearch copilot_findtextinfiles copilot_searchcodebase`,
  Glob: `glob ls list list_dir list_dir_v2 list_files list_directory file_search glob_file_search copilot_findfiles copilot_listdirectory`,
  Web: 'web webfetch websearch web_fetch web_search google_web_search fetch_webpage fetch_web_content copilot_fetchwebpage',
  Task: `task task_v2 agent workflow runsubagent search_subagent explore_subagent execution_subagent spawn_agent invoke_agent read_agent
    new_task use_subagents`,
  Todo: `todo todowrite todoread todo_write taskcreate taskupdate tasklist taskget manage_todo_list update_plan write_todos update_todo
    update_todo_list focus_chain`,
  MCP: 'mcp callmcptool use_mcp_tool access_mcp_resource',
};

const TOOL_BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([tool, names]) => names.split(/\s+/).map((name) => [name, tool as Tool] as const)),
);

/** Maps any agent's tool name into the one alphabet. */
export function toolOf(name: string): Tool {
  const lower = name.trim().toLowerCase();
  return TOOL_BY_NAME.get(lower) ?? (lower.startsWith('mcp_') ? 'MCP' : lower.startsWith('tracker_') ? 'Todo' : 'Other');
}
