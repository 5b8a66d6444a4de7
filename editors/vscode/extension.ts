// Runs `driftpress lsp`, which does all the work.
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  // A server that has failed cannot be shut down, and need not be.
  await old?.dispose().catch(() => undefined);
}

async function start(): Promise<void> {
  const settings = workspace.getConfiguration("driftpress");
  const command = settings.get<string>("path") || "driftpress";
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  const documentSelector = ["markdown", "html"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("driftpress", "driftpress", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `Could not run "${[command, ...args].join(" ")}". Check the settings driftpress.path and driftpress.arguments.`,
    );
  }
}

export function activate(context: ExtensionContext): Promise<void> {
  // One at a time, so that quick changes of a setting leave one server.
  let started = start();
  const restart = (): Promise<void> => (started = started.then(stop).then(start));
  context.subscriptions.push(
    commands.registerCommand("driftpress.restart", restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("driftpress")) void restart();
    }),
  );
  return started;
}

export const deactivate = stop;
