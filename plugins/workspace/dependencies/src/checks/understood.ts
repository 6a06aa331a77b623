import { inject } from "chant-host/plugin";
import type { CheckFunction } from "chant-host/plugin";
import { describePossibleJoin } from "../../../shared/possible-joins.ts";
import { dependenciesService } from "../../contract.ts";
import { shownAt } from "./finding.ts";

const CONSEQUENCE = "so the rules on dependencies may miss an edge";

export const checkUnderstood: CheckFunction = inject(
  { dependencies: dependenciesService },
  async ({ dependencies }, { workspace }) => {
    const graph = await dependencies.graph(workspace);
    const manifests = graph.problems
      .filter(({ node }) => node.member ?? graph.dependantsOf(node).length > 0)
      .map(({ node, message, location }) => ({
        entry: node.member ?? undefined,
        location: shownAt(graph, location),
        message: `${message}, ${CONSEQUENCE}`,
      }));
    const joins = (await dependencies.possibleLinks(workspace)).map((join) => ({
      entry: join.consumer,
      message: `${describePossibleJoin(join)}, ${CONSEQUENCE}`,
    }));
    const plugins = graph.unfollowed.map((id) => ({
      pointer: "/x-dependencies",
      message: `the ${id} plugin is off, ${CONSEQUENCE}`,
    }));
    return [...manifests, ...joins, ...plugins];
  },
);
