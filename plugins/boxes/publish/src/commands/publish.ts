import { inject } from "chant-host/plugin";
import type { CommandCall, CommandResult, Plugin, Repository } from "chant-host/plugin";
import { failingWith } from "chant-host/plugin-kit";
import { sessionOf } from "../../../shared/attribution.ts";
import type {
  Applied,
  PublishAnswer,
  PublishDocument,
  PublishInput,
  PublishRequest,
} from "../../contract.ts";
import { answerProblem, printedAnswer } from "../answer.ts";
import { withGuardedGit } from "../guard/guarded-git.ts";
import { PushGuard } from "../guard/push-guard.ts";
import { publisherOf, publishError, runPublisher } from "../publisher.ts";
import type { Publisher } from "../publisher.ts";
import { requestFor, requireUsage } from "../request.ts";
import { requireNoSecret } from "../screen.ts";
import { services } from "../services.ts";
import type { Services } from "../services.ts";
import { appliedIn, missingSession, missingTrailers, readCommit } from "../trailers.ts";

interface Attempt {
  readonly plugin: Plugin;
  readonly publisher: Publisher;
  readonly request: PublishRequest;
}

/** Gives the apply record of an item, once the answer's commit proves to carry it. */
async function verifyCommit(
  { plugin, publisher, request }: Attempt,
  repository: Repository,
  answer: PublishAnswer,
): Promise<Applied | null> {
  const unrecorded = (problem: string): Error =>
    publishError(
      plugin,
      "publish-unrecorded",
      `the publisher's commit ${answer.commit} ${problem}`,
      publisher.location,
    );
  const commit = await readCommit(repository, answer.commit ?? "");
  if (!commit) throw unrecorded("is not in this repository. One made in another clone must be fetched");
  const missing = [
    ...missingSession(commit, sessionOf(plugin)),
    ...missingTrailers(commit, request, answer.records ?? []),
  ];
  if (missing.length > 0) throw unrecorded(`lacks these trailers: ${missing.join("; ")}`);
  return request.action === "item" ? appliedIn(commit) : null;
}

function documentOf(
  { publisher, request }: Attempt,
  answer: PublishAnswer,
  applied: Applied | null,
): PublishDocument {
  const { member, action, item, by, dryRun } = request;
  const { commit = null, pullRequest, pushed = null, local = null } = answer;
  return {
    member,
    action,
    item,
    by,
    dryRun,
    publisher: publisher.command,
    commit,
    records: (answer.records ?? []).map((record) => ({ ...record, title: record.title ?? null })),
    pullRequest: pullRequest ? { ...pullRequest, head: pullRequest.head ?? null } : null,
    pushed,
    local,
    applied,
    answer,
  };
}

async function attemptPublish(injected: Services, call: CommandCall<PublishInput>): Promise<PublishDocument> {
  const { plugin, input } = call;
  requireUsage(input);
  const workspace = await plugin.workspaces.read();
  const publisher = await publisherOf(plugin, workspace, input.member);
  const repository = injected.histories.of(plugin.git.open(workspace.root));
  const request = await requestFor(injected, workspace, input);
  const attempt = { plugin, publisher, request };
  await requireNoSecret(injected.screen, repository, request, publisher.location);

  const guard = new PushGuard(injected, repository, publisher.location);
  const { stdout, failure } = await guard.watching(() =>
    withGuardedGit(
      plugin,
      repository,
      (push) => guard.admit(push),
      (env) => runPublisher(call, publisher, request, env),
    ),
  );
  const printed = printedAnswer(stdout);
  return failingWith(printed.answer ? { answer: printed.answer } : {}, async () => {
    if (failure) throw failure;
    const problem =
      printed.problem ?? answerProblem(printed.answer, request, await plugin.validator("answer"));
    if (problem)
      throw publishError(
        plugin,
        "publish-answer-invalid",
        `the publisher's answer is invalid: ${problem}`,
        publisher.location,
      );
    const answer = printed.answer as object as PublishAnswer;
    return documentOf(
      attempt,
      answer,
      request.dryRun ? null : await verifyCommit(attempt, repository, answer),
    );
  });
}

async function publish(
  injected: Services,
  call: CommandCall<PublishInput>,
): Promise<CommandResult<PublishDocument>> {
  const { member, item = null, records } = call.input;
  const subject = { member, action: records ? "records" : "item", item };
  return { data: await failingWith(subject, () => attemptPublish(injected, call)) };
}

export default inject(services, publish);
