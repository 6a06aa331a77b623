import type { Ledger, LedgerSnapshot, SyncResult } from "chant-host/contracts/ledger";
import type { RecordCopy, RecordKind } from "chant-host/contracts/records";
import { ChantError } from "chant-host/plugin";
import type { Terminal, Workspace } from "chant-host/plugin";

/** A question on the ledger branch, which outranks the working tree's. */
export interface LedgerCopy extends RecordCopy {
  /** From the top of the branch. */
  readonly path: string;
}

function conflict(path: string): ChantError {
  return new ChantError("record-conflict", `${path} changed on the ledger while it was being answered`, {
    remedy: "Someone else may have answered it. Run the command again.",
  });
}

async function contentOf(snapshot: LedgerSnapshot, dir: string, name: string): Promise<Buffer | null> {
  return (await snapshot.list(dir)).some((entry) => entry.name === name)
    ? snapshot.bytes(`${dir}/${name}`)
    : null;
}

function copyOf(
  ledger: Ledger,
  path: string,
  content: Buffer,
  report: (result: SyncResult) => void,
): LedgerCopy {
  const store: RecordCopy["store"] = async (text, record) => {
    const message = `Answer ${String(record.id)}`;
    await ledger.write({
      message,
      async changes(snapshot) {
        if (!(await snapshot.bytes(path))?.equals(content)) throw conflict(path);
        return [{ path, mode: "put", record, text }];
      },
    });
    const pushed = await ledger.push();
    if (pushed.refused.some((write) => write.message === message)) throw conflict(path);
    report(pushed);
  };
  return { path, content, store };
}

/** Only a question that this clone knows to be there is fetched afresh, so the others need no network. */
export async function ledgerCopyOf(
  ledger: Ledger | null,
  terminal: Terminal,
  workspace: Workspace,
  kind: RecordKind,
  id: string,
): Promise<LedgerCopy | undefined> {
  if (!ledger || workspace.repositoryRoot === null) return undefined;
  const dir = `${(await ledger.prefixes(workspace))(workspace.ownerOf(kind.file))}_answers/${kind.name}`;
  const name = `${id}.md`;
  if (!(await contentOf(await ledger.read(), dir, name))) return undefined;

  const report = ({ warning }: SyncResult): void => void (warning && terminal.note(warning));
  report(await ledger.fetch());
  const content = await contentOf(await ledger.read(), dir, name);
  return content ? copyOf(ledger, `${dir}/${name}`, content, report) : undefined;
}
