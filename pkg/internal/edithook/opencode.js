// A plugin for OpenCode, which asks git kitty before a file is written.
import { spawnSync } from "node:child_process";

const refused = 2;

export const GitKitty = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool !== "write" && tool !== "edit") return;
    const call = { cwd: directory, tool_input: { file_path: args.filePath } };
    const answer = spawnSync(process.env.KITTY_HOOK, ["pre-edit"], { cwd: directory, input: JSON.stringify(call), encoding: "utf8" });
    if (answer.status === refused) throw new Error(answer.stderr);
  },
});
